# The wheel's extension: the same objects as in the build tree, with MLIR, LLVM,
# protobuf and the C++ library linked in and hidden. So it needs none of them
# installed, and meets no other copy in the process.

# Appends to `result` the libraries that `target` links, DfOps's own as files,
# less the shared MLIR, LLVM and protobuf.
function(list_own_libraries target result)
  get_target_property(libraries ${target} INTERFACE_LINK_LIBRARIES)
  if(NOT libraries)
    return()
  endif()
  list(TRANSFORM libraries REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1")
  list(REMOVE_ITEM libraries MLIR LLVM protobuf::libprotobuf)
  foreach(library IN LISTS libraries)
    set(type "")
    if(library MATCHES "^DfOps")
      get_target_property(type ${library} TYPE)
    endif()
    set(entry ${library})
    if(type STREQUAL STATIC_LIBRARY)
      set(entry $<TARGET_FILE:${library}>)
    endif()
    if(NOT entry IN_LIST ${result})
      if(NOT type STREQUAL INTERFACE_LIBRARY)
        list(APPEND ${result} ${entry})
      endif()
      if(type MATCHES "STATIC|INTERFACE")
        list_own_libraries(${library} ${result})
      endif()
    endif()
  endforeach()
  set(${result} ${${result}} PARENT_SCOPE)
endfunction()
set(own $<TARGET_FILE:DfOpsBindings>)
list_own_libraries(DfOpsBindings own)

file(GLOB upstream ${LLVM_LIBRARY_DIR}/libMLIR*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
foreach(name protobuf z zstd)
  find_library(DFOPS_STATIC_${name} lib${name}.a REQUIRED)
endforeach()

# See Protobuf.cpp and ThreadLocals.c.
set(protobuf ${CMAKE_CURRENT_BINARY_DIR}/libprotobuf.a)
add_custom_command(OUTPUT ${protobuf}
  COMMAND ${CMAKE_OBJCOPY} --redefine-sym stderr=dfopsProtobufLog
    --redefine-sym _ZN6google8protobuf8internal15ThreadSafeArena13thread_cache_E=dfopsUnusedArenaCache
    ${DFOPS_STATIC_protobuf} ${protobuf}
  DEPENDS ${DFOPS_STATIC_protobuf})
add_library(DfOpsThreadLocals SHARED EXCLUDE_FROM_ALL ThreadLocals.c)
set_target_properties(DfOpsThreadLocals PROPERTIES BUILD_WITH_INSTALL_RPATH ON)

# Upstream's passes would bring in every backend, a third of the size.
set(backends ${LLVM_TARGETS_TO_BUILD})
list(REMOVE_ITEM backends ${LLVM_NATIVE_ARCH} NVPTX)
set(definitions "")
foreach(backend IN LISTS backends)
  foreach(part Target TargetInfo TargetMC AsmParser AsmPrinter)
    string(APPEND definitions "void LLVMInitialize${backend}${part}(void) {}\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT NoBackends.c CONTENT "${definitions}")

add_dfops_extension(DfOpsPythonStatic ${CMAKE_CURRENT_BINARY_DIR}
  Protobuf.cpp ${CMAKE_CURRENT_BINARY_DIR}/NoBackends.c ${protobuf})
target_include_directories(DfOpsPythonStatic SYSTEM PRIVATE ${Protobuf_INCLUDE_DIRS})
add_dependencies(DfOpsPythonStatic DfOpsBindings)
target_link_libraries(DfOpsPythonStatic PRIVATE DfOpsThreadLocals
  ${own} ${upstream} ${protobuf} ${DFOPS_STATIC_z} ${DFOPS_STATIC_zstd})
# LLD takes archives in any order. libprotobuf.a needs the C++ library's data in
# its own library.
target_link_options(DfOpsPythonStatic PRIVATE -fuse-ld=lld -static-libstdc++
  LINKER:--wrap=_ZSt11__once_call,--wrap=_ZSt15__once_callable,--gc-sections,--strip-all)
set_target_properties(DfOpsPythonStatic PROPERTIES
  EXCLUDE_FROM_ALL ON INSTALL_RPATH $ORIGIN/lib INSTALL_RPATH_USE_LINK_PATH OFF)
# The linker must let Python's symbols be missing, and so misses any other.
add_custom_command(TARGET DfOpsPythonStatic POST_BUILD VERBATIM
  COMMAND ${Python_EXECUTABLE} -c "import ctypes, sys; ctypes.CDLL(sys.argv[1])"
    $<TARGET_FILE:DfOpsPythonStatic>)

set(wheel COMPONENT Wheel EXCLUDE_FROM_ALL)
install(TARGETS DfOpsPythonStatic LIBRARY DESTINATION dfops ${wheel})
install(TARGETS DfOpsRuntime DfOpsThreadLocals LIBRARY DESTINATION dfops/lib ${wheel} NAMELINK_SKIP)
install(DIRECTORY ../dfops DESTINATION . ${wheel} PATTERN __pycache__ EXCLUDE)
install(FILES ../_dfops_commands.py DESTINATION . ${wheel})
