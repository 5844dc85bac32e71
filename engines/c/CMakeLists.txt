# Builds the libraries with cargo, and installs them with their header, a CMake package and a
# pkg-config file. It also works through add_subdirectory.
cmake_minimum_required(VERSION 3.20)

get_filename_component(workspace "${CMAKE_CURRENT_SOURCE_DIR}/../.." ABSOLUTE)
file(STRINGS "${workspace}/Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(Treeherd VERSION ${version} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

find_program(TREEHERD_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin"
    NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(TREEHERD_PROFILE release CACHE STRING "The cargo profile: release or dev")
option(TREEHERD_COMPILER "Put the compiler in the libraries, for an editor" OFF)
option(TREEHERD_LIVE "Put the live debugger in the libraries, for a development build" OFF)
set(TREEHERD_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
set(TREEHERD_RUST_TARGET "" CACHE STRING "The Rust target, if it is not this machine's")

include(cmake/RustTarget.cmake)
treeherd_rust_target(rust_target)
string(REGEX REPLACE "^dev$" debug folder "${TREEHERD_PROFILE}")
set(target_flag "")
if(rust_target)
    set(target_flag "--target=${rust_target}")
    set(folder "${rust_target}/${folder}")
endif()
set(treeherd_libraries "${TREEHERD_TARGET_DIR}/${folder}")
set(treeherd_binaries "${treeherd_libraries}")
set(treeherd_headers "${CMAKE_CURRENT_SOURCE_DIR}/include")
set(treeherd_scope GLOBAL)
include(cmake/TreeherdTargets.cmake)

add_custom_target(treeherd_cargo ALL
    COMMAND "${TREEHERD_CARGO}" build --locked --package treeherd-c ${target_flag}
        "--features=$<$<BOOL:${TREEHERD_COMPILER}>:compiler>"
        "--features=$<$<BOOL:${TREEHERD_LIVE}>:live>"
        --profile "${TREEHERD_PROFILE}" --target-dir "${TREEHERD_TARGET_DIR}"
    BYPRODUCTS "${treeherd_static}" "${treeherd_shared}" ${treeherd_import}
    WORKING_DIRECTORY "${workspace}"
    USES_TERMINAL VERBATIM)
add_dependencies(Treeherd::static treeherd_cargo)
add_dependencies(Treeherd::shared treeherd_cargo)

# Inside a game's build, it adds nothing to what the game installs.
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    return()
endif()

# The installed files find the rest by relative paths, so the prefix can be chosen late, or moved.
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/Treeherd")
configure_package_config_file(cmake/TreeherdConfig.cmake.in TreeherdConfig.cmake
    INSTALL_DESTINATION "${package}"
    PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(TreeherdConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
file(RELATIVE_PATH headers_from_libraries
    "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM treeherd_system PREPEND -l OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
configure_file(cmake/treeherd.pc.in treeherd.pc @ONLY)

install(FILES include/treeherd.h TYPE INCLUDE)
install(FILES "${workspace}/LICENSE-APACHE" "${workspace}/LICENSE-MIT" TYPE DOC)
install(FILES "${treeherd_static}" ${treeherd_import} TYPE LIB)
if(WIN32)
    install(PROGRAMS "${treeherd_shared}" TYPE BIN)
else()
    install(PROGRAMS "${treeherd_shared}" TYPE LIB)
endif()
install(FILES cmake/TreeherdTargets.cmake "${CMAKE_CURRENT_BINARY_DIR}/TreeherdConfig.cmake"
    "${CMAKE_CURRENT_BINARY_DIR}/TreeherdConfigVersion.cmake" DESTINATION "${package}")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/treeherd.pc"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
