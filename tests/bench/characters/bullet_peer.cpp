#include "bullet_peer.h"

#include <btBulletDynamicsCommon.h>

#include <vector>

/* Bullet's margins and a PMX's springs are made for that format's unit. */
static const float UNITS_PER_METRE = 12.5F;

struct peer_world {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld dynamics{&dispatcher, &broadphase, &solver, &configuration};
    std::vector<btRigidBody *> bodies;
};

static btVector3 to_vector(const float *values)
{
    return {values[0], values[1], values[2]};
}

static btTransform to_transform(const float *frame)
{
    btTransform transform;
    transform.setFromOpenGLMatrix(frame);
    transform.getOrigin() *= UNITS_PER_METRE;
    return transform;
}

peer_world *peer_create()
{
    auto *world = new peer_world;
    world->dynamics.setGravity({0, -98, 0});
    return world;
}

void peer_add_body(peer_world *world, const peer_body *body)
{
    const btVector3 size = to_vector(body->size) * UNITS_PER_METRE;
    btCollisionShape *shape = nullptr;
    if (body->shape == peer_body::PEER_SPHERE) {
        shape = new btSphereShape(size.x());
    } else if (body->shape == peer_body::PEER_BOX) {
        shape = new btBoxShape(size);
    } else {
        shape = new btCapsuleShape(size.x(), size.y());
    }
    btVector3 inertia(0, 0, 0);
    shape->calculateLocalInertia(body->mass, inertia);
    btRigidBody::btRigidBodyConstructionInfo info(
        body->mass, new btDefaultMotionState(to_transform(body->frame)), shape, inertia);
    info.m_linearDamping = body->linear_damping;
    info.m_angularDamping = body->angular_damping;
    info.m_restitution = body->restitution;
    info.m_friction = body->friction;
    auto *made = new btRigidBody(info);
    if (body->mass == 0) {
        made->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
    }
    made->setActivationState(DISABLE_DEACTIVATION);
    world->dynamics.addRigidBody(made, body->group_bit, body->meets);
    world->bodies.push_back(made);
}

void peer_add_joint(peer_world *world, const peer_joint *joint)
{
    btRigidBody &first = *world->bodies[joint->bodies[0]];
    btRigidBody &second = *world->bodies[joint->bodies[1]];
    const btTransform frame = to_transform(joint->frame);
    auto *made = new btGeneric6DofSpringConstraint(
        first, second, first.getWorldTransform().inverseTimes(frame),
        second.getWorldTransform().inverseTimes(frame), true);
    made->setLinearLowerLimit(to_vector(joint->least_move) * UNITS_PER_METRE);
    made->setLinearUpperLimit(to_vector(joint->most_move) * UNITS_PER_METRE);
    made->setAngularLowerLimit(to_vector(joint->least_turn));
    made->setAngularUpperLimit(to_vector(joint->most_turn));
    for (int axis = 0; axis < 6; axis++) {
        const float stiffness = axis < 3 ? joint->move_spring[axis] : joint->turn_spring[axis - 3];
        made->enableSpring(axis, stiffness != 0);
        made->setStiffness(axis, stiffness);
    }
    world->dynamics.addConstraint(made, true);
}

void peer_step(peer_world *world, float *frames)
{
    for (size_t index = 0; index < world->bodies.size(); index++) {
        if (world->bodies[index]->isKinematicObject()) {
            world->bodies[index]->getMotionState()->setWorldTransform(
                to_transform(frames + 16 * index));
        }
    }
    world->dynamics.stepSimulation(1.0F / 60, 0);
    for (size_t index = 0; index < world->bodies.size(); index++) {
        btTransform transform = world->bodies[index]->getWorldTransform();
        transform.getOrigin() /= UNITS_PER_METRE;
        transform.getOpenGLMatrix(frames + 16 * index);
    }
}
