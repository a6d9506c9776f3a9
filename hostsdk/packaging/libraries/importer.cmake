# What flounce-import needs: meshoptimizer's decoders, libxml2, Draco's decoder and assimp.
add_archive(meshoptimizer ${SOURCES}/meshoptimizer/src indexcodec.cpp vertexcodec.cpp
            vertexfilter.cpp HEADERS meshoptimizer.h)
file(CONFIGURE OUTPUT ${prefix}/lib/cmake/meshoptimizer/meshoptimizerConfig.cmake CONTENT
     "add_library(meshoptimizer::meshoptimizer STATIC IMPORTED)
set_target_properties(meshoptimizer::meshoptimizer PROPERTIES
                      IMPORTED_LOCATION ${prefix}/lib/libmeshoptimizer.a)\n")

set(xml_unused C14N CATALOG DEBUG DOCB FTP HTML HTTP LZMA MODULES PATTERN PROGRAMS PYTHON READER
    REGEXPS SCHEMAS SCHEMATRON TESTS THREADS VALID WRITER XINCLUDE XPATH XPTR ZLIB AUTOMATA)
list(TRANSFORM xml_unused REPLACE ".+" "-DLIBXML2_WITH_\\0=OFF")
set(libxml2_flags -O1)
add_project(libxml2 ${xml_unused} -DHAVE_PTHREAD_H=OFF)
if(WIN32)
  add_dependencies(libxml2 iconv)
endif()

set(draco ${SOURCES}/draco/src)
set(draco_features POINT_CLOUD_COMPRESSION MESH_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER
    PREDICTIVE_EDGEBREAKER BACKWARDS_COMPATIBILITY)
list(TRANSFORM draco_features REPLACE ".+" "#define DRACO_\\0_SUPPORTED\n")
string(JOIN "" draco_features ${draco_features})
file(CONFIGURE OUTPUT generated/draco/draco_features.h CONTENT ${draco_features})
add_archive(draco ${draco}/draco attributes/*.cc compression/*.cc compression/*/*.cc
            compression/*/*/*.cc core/*.cc mesh/mesh.cc mesh/*corner_table.cc metadata/*metadata*.cc
            point_cloud/point_cloud.cc WITHOUT "test|encod[ei]([^r]|r\\.)|encoders|encoder_[fi]|timer")
target_sources(draco PRIVATE ${draco}/draco/core/encoder_buffer.cc)
target_include_directories(draco PUBLIC ${draco} ${CMAKE_CURRENT_BINARY_DIR}/generated)
set_target_properties(draco PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

set(assimp ${SOURCES}/assimp)
add_archive(assimp ${assimp} code/Common/*.cpp code/CApi/*.cpp code/Material/*.cpp
            code/AssetLib/BVH/*.cpp code/AssetLib/Collada/*.cpp code/AssetLib/FBX/*.cpp
            code/AssetLib/glTF2/*.cpp code/AssetLib/glTF/glTFCommon.cpp
            code/PostProcessing/ProcessHelper.cpp code/PostProcessing/TriangulateProcess.cpp
            code/PostProcessing/ArmaturePopulate.cpp code/PostProcessing/ValidateDataStructure.cpp
            WITHOUT "Export|Bitmap|SGSpatial|StandardShapes|Subdivision|TargetAnimation"
            HEADERS include/assimp)
file(STRINGS ${assimp}/CMakeLists.txt version REGEX "^PROJECT\\(Assimp VERSION")
string(REGEX MATCH "([0-9]+)\\.([0-9]+)\\.([0-9]+)" version "${version}")
set(ASSIMP_VERSION_MAJOR ${CMAKE_MATCH_1})
set(ASSIMP_VERSION_MINOR ${CMAKE_MATCH_2})
set(ASSIMP_VERSION_PATCH ${CMAKE_MATCH_3})
set(GIT_COMMIT_HASH 0)
configure_file(${assimp}/revision.h.in generated/revision.h)
configure_file(${assimp}/include/assimp/config.h.in ${prefix}/include/assimp/config.h)
# Its registries name the macro that switches off each reader and each step. The armature step
# stays, since its macro also changes the layout of aiBone.
file(READ ${assimp}/code/Common/ImporterRegistry.cpp readers)
file(READ ${assimp}/code/Common/PostStepRegistry.cpp steps)
string(REGEX MATCHALL "ASSIMP_BUILD_NO_[A-Z0-9_]+" left_out "${readers}${steps}")
list(REMOVE_DUPLICATES left_out)
list(FILTER left_out EXCLUDE REGEX "_NO_(BVH|COLLADA|FBX|GLTF|GLTF2|TRIANGULATE|ARMATUREPOPULATE)_")
target_compile_definitions(assimp PRIVATE ${left_out} ASSIMP_BUILD_NO_VALIDATEDS_PROCESS
                           ASSIMP_BUILD_NO_EXPORT ASSIMP_BUILD_NO_OWN_ZLIB ASSIMP_ENABLE_DRACO
                           RAPIDJSON_HAS_STDSTRING=1 RAPIDJSON_NOMEMBERITERATORCLASS NDEBUG)
# This file does not compile without the validator.
set_source_files_properties(${assimp}/code/Common/Importer.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS -UASSIMP_BUILD_NO_VALIDATEDS_PROCESS)
file(COPY /usr/include/utf8cpp/ DESTINATION generated)
target_include_directories(assimp PRIVATE ${assimp} ${assimp}/code ${assimp}/contrib/pugixml/src
                           ${assimp}/contrib/rapidjson/include ${SOURCES}/zlib/contrib/minizip)
target_precompile_headers(assimp PRIVATE <algorithm> <fstream> <map> <memory> <set> <sstream>
                          <unordered_map> <assimp/scene.h> <assimp/DefaultLogger.hpp>)
target_link_libraries(assimp PRIVATE draco)
add_archive(minizip ${SOURCES}/zlib/contrib/minizip unzip.c ioapi.c)
describe(assimp ${version} "-lassimp -ldraco -lminizip -lz ${cxx_library}")
