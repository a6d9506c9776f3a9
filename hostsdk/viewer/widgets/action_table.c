#include "viewer/state/commands.h"
#include "viewer/state/pointer.h"
#include "viewer/state/task.h"
#include "viewer/state/update.h"
#include "viewer/widgets/files.h"
#include "viewer/widgets/help.h"

#define NO_ARGUMENT int which G_GNUC_UNUSED

static void choose_file(window *view, int purpose)
{
    files_choose(view, (file_purpose)purpose);
}

static void save(window *view, NO_ARGUMENT)
{
    files_save(view);
}

static void quit(window *view, NO_ARGUMENT)
{
    files_quit(view);
}

static void step_history(window *view, int direction)
{
    command_step_history(&view->editor, direction);
}

static void set_up(window *view, NO_ARGUMENT)
{
    task_set_up(&view->editor);
}

static void fit(window *view, NO_ARGUMENT)
{
    task_fit(&view->editor);
}

static void check_clips(window *view, NO_ARGUMENT)
{
    task_check_clips(&view->editor);
}

static void add_chain(window *view, NO_ARGUMENT)
{
    command_add_chain(&view->editor);
}

static void exclude(window *view, NO_ARGUMENT)
{
    command_toggle_exclusion(&view->editor);
}

static void add_collider(window *view, int shape)
{
    static const char *const shapes[] = {"sphere", "capsule", "plane", "box"};
    command_add_collider(&view->editor, shapes[shape]);
}

static void add_effect(window *view, int type)
{
    static const char *const types[] = {"confetti", "spheres", "dissolve"};
    command_add_effect(&view->editor, types[type]);
}

static void add_override(window *view, NO_ARGUMENT)
{
    command_add_override(&view->editor);
}

static void link_bones(window *view, NO_ARGUMENT)
{
    command_link_bones(&view->editor);
}

static void link_chains(window *view, NO_ARGUMENT)
{
    command_link_chains(&view->editor);
}

static void mirror(window *view, NO_ARGUMENT)
{
    command_toggle_mirror(&view->editor);
}

static void remove_selected(window *view, NO_ARGUMENT)
{
    command_remove(&view->editor);
}

static void find_bone(window *view, NO_ARGUMENT)
{
    gtk_notebook_set_current_page(GTK_NOTEBOOK(view->side_pages), -1);
    gtk_widget_grab_focus(view->bone_search);
    gtk_editable_select_region(GTK_EDITABLE(view->bone_search), 0, -1);
}

static void back_out(window *view, NO_ARGUMENT)
{
    editor *state = &view->editor;
    if (state->gesture.kind != GESTURE_NONE) {
        pointer_cancel(state);
    } else if (state->document.in_gesture) {
        document_cancel_gesture(&state->document);
    } else if (state->task) {
        task_cancel(state);
    } else if (state->variations.key) {
        variations_close(&state->variations);
    } else {
        command_select_bone(state, FLN_NONE);
    }
}

static void choose_tool(window *view, int chosen)
{
    view->editor.tool = (tool)chosen;
}

static void toggle_layer(window *view, int which)
{
    view->editor.shows[which] = !view->editor.shows[which];
}

static void frame_view(window *view, int selected)
{
    editor_frame(&view->editor, selected);
}

static void look_from(window *view, int side)
{
    view->editor.orbit.yaw = side == 1 ? GLM_PI_2f : 0;
    view->editor.orbit.pitch = side == 2 ? STEEPEST_PITCH : 0;
}

static void play(window *view, NO_ARGUMENT)
{
    playhead *head = &view->editor.player.head;
    playhead_set_playing(head, !head->playing);
}

static void repeat(window *view, NO_ARGUMENT)
{
    playhead *head = &view->editor.player.head;
    head->repeats = !head->repeats;
}

static void step(window *view, int frames)
{
    playhead_step(&view->editor.player.head, frames);
}

static void seek(window *view, int frame)
{
    playhead_seek(&view->editor.player.head, frame);
}

static void seek_failure(window *view, NO_ARGUMENT)
{
    const int frame = player_next_failure(&view->editor.player);
    if (frame >= 0) {
        seek(view, frame);
    }
}

static void step_clip(window *view, int direction)
{
    editor *state = &view->editor;
    const int32_t places = (int32_t)state->character->clips.count + 1;
    editor_set_clip(state, (state->player.clip + 1 + direction + places) % places - 1);
}

static void help(window *view, NO_ARGUMENT)
{
    help_show(view, action_table);
}

static bool is_editable(const editor *state, NO_ARGUMENT)
{
    return !task_holds_recipe(state) && !state->document.in_gesture;
}

static bool can_step_history(const editor *state, int direction)
{
    return is_editable(state, 0) && document_step_label(&state->document, direction);
}

static bool is_idle(const editor *state, NO_ARGUMENT)
{
    return !state->task && !state->document.in_gesture;
}

static bool has_character(const editor *state, NO_ARGUMENT)
{
    return is_idle(state, 0) && state->character->asset;
}

static bool can_export(const editor *state, int purpose)
{
    return is_idle(state, 0) &&
           (purpose == FILE_BAKE_ALL ? state->character->clips.count > 0
            : purpose == FILE_BAKE_CLIP
                ? state->player.clip != FLN_NONE
                : json_array_size(value_at(state->document.given, "/effects")) > 0);
}

static bool has_bone(const editor *state, NO_ARGUMENT)
{
    return is_editable(state, 0) && state->selection.bone != FLN_NONE;
}

static bool has_items(const editor *state, NO_ARGUMENT)
{
    return is_editable(state, 0) && state->selection.items->len > 0;
}

static bool has_collider(const editor *state, NO_ARGUMENT)
{
    return is_editable(state, 0) && selection_first(&state->selection, "colliders") >= 0;
}

static bool is_mirrored(const editor *state, NO_ARGUMENT)
{
    return command_is_mirrored(state);
}

static bool has_tool(const editor *state, int chosen)
{
    return state->tool == (tool)chosen;
}

static bool shows_layer(const editor *state, int which)
{
    return state->shows[which];
}

static bool repeats(const editor *state, NO_ARGUMENT)
{
    return state->player.head.repeats;
}

#define LAYER(which) toggle_layer, which, NULL, shows_layer
#define TOOL(which) choose_tool, which, is_editable, has_tool

const action action_table[] = {
    {"open", "Open Character or Recipe…", "<Control>o", choose_file, FILE_OPEN, is_idle},
    {"borrow-clips", "Use Clips From…", "<Control>i", choose_file, FILE_CLIPS, has_character},
    {"rig", "Rig Garments…", "<Control>g", choose_file, FILE_RIG, has_character},
    {"save", "Save Recipe", "<Control>s", save, 0, is_editable},
    {"save-as", "Save Recipe As…", "<Control><Shift>s", choose_file, FILE_SAVE, is_editable},
    {"bake", "Bake All Clips…", "<Control>b", choose_file, FILE_BAKE_ALL, can_export},
    {"bake-clip", "Bake This Clip…", "<Control><Shift>b", choose_file, FILE_BAKE_CLIP, can_export},
    {"export-effects", "Export Effects…", "<Control>e", choose_file, FILE_EFFECTS, can_export},
    {"check", "Check the Quality of All Clips", "<Control>k", check_clips, FILE_BAKE_ALL,
     can_export},
    {"quit", "Quit", "<Control>q", quit},
    {"undo", "Undo", "<Control>z", step_history, -1, can_step_history},
    {"redo", "Redo", "<Control><Shift>z", step_history, 1, can_step_history},
    {"set-up", "Find Chains and Colliders", "<Control>u", set_up, 0, has_character},
    {"fit", "Fit the Chains to This Clip's Keys", "<Control><Shift>u", fit, FILE_BAKE_CLIP,
     can_export},
    {"find-bone", "Find Bone", "<Control>f", find_bone},
    {"add-chain", "Chain from the Selected Bone", "a", add_chain, 0, is_editable},
    {"exclude", "Exclude or Include the Bone", "x", exclude, 0, has_bone},
    {"link", "Link the Selected Chains", NULL, link_chains, 0, is_editable},
    {"link-bones", "Link the Last Two Selected Bones", NULL, link_bones, 0, has_bone},
    {"add-sphere", "Sphere Collider", NULL, add_collider, FLN_SHAPE_SPHERE, is_editable},
    {"add-capsule", "Capsule Collider", "c", add_collider, FLN_SHAPE_CAPSULE, is_editable},
    {"add-box", "Box Collider", NULL, add_collider, FLN_SHAPE_BOX, is_editable},
    {"add-plane", "Plane Collider", NULL, add_collider, FLN_SHAPE_PLANE, is_editable},
    {"add-prop", "Prop…", NULL, choose_file, FILE_PROP, has_character},
    {"add-partner", "Partner…", NULL, choose_file, FILE_PARTNER, has_character},
    {"add-confetti", "Confetti", NULL, add_effect, 0, is_editable},
    {"add-spheres", "Swirling Spheres", NULL, add_effect, 1, is_editable},
    {"add-dissolve", "Dissolve", NULL, add_effect, 2, has_character},
    {"add-override", "Override for This Clip", NULL, add_override, 0, has_character},
    {"remove", "Remove", "Delete", remove_selected, 0, has_items},
    {"back-out", "Cancel or Deselect", "Escape", back_out},
    {"move", "Move Collider or Prop", "w", TOOL(TOOL_MOVE)},
    {"rotate", "Rotate Collider or Prop", "e", TOOL(TOOL_ROTATE)},
    {"resize", "Resize Collider", "r", TOOL(TOOL_RESIZE)},
    {"mirror", "Mirror Collider", "m", mirror, 0, has_collider, is_mirrored},
    {"frame", "Frame the Selection", "f", frame_view, true},
    {"frame-all", "Frame Everything", "<Shift>f", frame_view, false},
    {"front", "Front View", "1", look_from, 0},
    {"side", "Side View", "3", look_from, 1},
    {"top", "Top View", "7", look_from, 2},
    {"chains", "Chains", "j", LAYER(LAYER_CHAINS)},
    {"colliders", "Colliders", "k", LAYER(LAYER_COLLIDERS)},
    {"skeleton", "Skeleton", "s", LAYER(LAYER_SKELETON)},
    {"debug", "Limits, Contacts and Trails", "d", LAYER(LAYER_DEBUG)},
    {"clipping", "Clipping", "g", LAYER(LAYER_CLIPPING)},
    {"effects", "Effects", "p", LAYER(LAYER_EFFECTS)},
    {"compare", "Before and After", "b", LAYER(LAYER_COMPARE)},
    {"input", "Before Only", "<Shift>b", LAYER(LAYER_INPUT)},
    {"follow", "Follow the Character", NULL, LAYER(LAYER_FOLLOW)},
    {"timers", "Stage Timers", "t", LAYER(LAYER_TIMERS)},
    {"play", "Play or Pause", "space", play},
    {"repeat", "Loop", "l", repeat, 0, NULL, repeats},
    {"previous", "Previous Frame", "Left", step, -1},
    {"next", "Next Frame", "Right", step, 1},
    {"first", "First Frame", "Home", seek, 0},
    {"last", "Last Frame", "End", seek, G_MAXINT},
    {"next-failure", "Next Failing Frame", "n", seek_failure},
    {"previous-clip", "Previous Clip", "Page_Up", step_clip, -1},
    {"next-clip", "Next Clip", "Page_Down", step_clip, 1},
    {"help", "Mouse and Keys", "F1", help},
    {0},
};
