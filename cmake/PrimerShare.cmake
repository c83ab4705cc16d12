# Fills share/cuda-primer with the project's top folder. lab finds the labs there, and a user of a
# package finds all that the manual's commands name. An installation gets copies, and the build
# folder gets links, so that an edit to a lab needs no rebuild.

function(primer_share source name)
  set(destination share/cuda-primer/${name})
  cmake_path(GET destination PARENT_PATH folder)
  if(IS_DIRECTORY "${source}")
    # The source's own permissions may be private, so scripts are known by their names.
    install(DIRECTORY "${source}/" DESTINATION ${destination} PATTERN __pycache__ EXCLUDE
      REGEX "/[a-z_-]+([.]sh)?$" PERMISSIONS
      OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  elseif(EXISTS "${source}")
    install(FILES "${source}" DESTINATION ${folder})
  else()
    return()
  endif()
  if(UNIX)
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
    file(CREATE_LINK "${source}" "${PROJECT_BINARY_DIR}/${destination}" SYMBOLIC)
  endif()
endfunction()

foreach(name .clangd CHANGELOG.md CMakeLists.txt CMakePresets.json CONTRIBUTING.md LICENSE README.md
    benchmarks cmake common docs labs samples tests tools)
  primer_share("${PROJECT_SOURCE_DIR}/${name}" ${name})
endforeach()
install(PROGRAMS quickstart DESTINATION share/cuda-primer)

# A copied sample takes these along, so that it builds where they are not installed.
find_path(PRIMER_CLI11_DIR CLI/CLI.hpp NO_CMAKE_FIND_ROOT_PATH
  HINTS "${CLI11_SOURCE_DIR}/include" "${CLI11_DIR}/../../../include")
find_path(PRIMER_JSON_DIR nlohmann/json.hpp NO_CMAKE_FIND_ROOT_PATH
  HINTS "${nlohmann_json_SOURCE_DIR}/include" "${nlohmann_json_DIR}/../../../include")
primer_share("${PRIMER_CLI11_DIR}/CLI" third_party/CLI)
primer_share("${PRIMER_JSON_DIR}/nlohmann" third_party/nlohmann)
foreach(header stb_image.h stb_image_write.h)
  primer_share("${PRIMER_STB_DIR}/${header}" third_party/${header})
endforeach()
