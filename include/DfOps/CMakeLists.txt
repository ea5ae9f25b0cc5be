include_directories(${PROJECT_SOURCE_DIR}/include ${MLIR_INCLUDE_DIRS})

# Generates STEM.h.inc and STEM.cpp.inc with -gen-KIND-decls and -gen-KIND-defs.
macro(dfops_tablegen source stem kind)
  set(LLVM_TARGET_DEFINITIONS ${source})
  cmake_path(GET LLVM_TARGET_DEFINITIONS PARENT_PATH folder)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  mlir_tablegen(${folder}/${stem}.h.inc -gen-${kind}-decls ${ARGN})
  mlir_tablegen(${folder}/${stem}.cpp.inc -gen-${kind}-defs ${ARGN})
endmacro()

dfops_tablegen(Dialect/DfOps/DfOpsBase.td DfOpsDialect dialect)
dfops_tablegen(Dialect/DfOps/DfOpsBase.td DfOpsEnums enum)
dfops_tablegen(Dialect/DfOps/DfOpsTypeInterfaces.td DfOpsTypeInterfaces type-interface)
dfops_tablegen(Dialect/DfOps/DfOpsTypes.td DfOpsTypes typedef)
dfops_tablegen(Dialect/DfOps/DfOpsInterfaces.td DfOpsInterfaces op-interface)
dfops_tablegen(Dialect/DfOps/DfOpsOps.td DfOpsOps op)

# These stay out of the precompiled header, so a change to one compiles little.
foreach(family Accumulators Cluster Lists Queues Random Slices Staging Strings Tables)
  dfops_tablegen(Dialect/DfOps/Families/${family}.td ${family} op)
  set(types Dialect/DfOps/Families/${family}Types.td)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${types})
    dfops_tablegen(${types} ${family}Types typedef)
  endif()
endforeach()

dfops_tablegen(Dialect/Rt/RtOps.td RtDialect dialect -dialect=dfops_rt)
dfops_tablegen(Dialect/Rt/RtOps.td RtTypes typedef -typedefs-dialect=dfops_rt)
dfops_tablegen(Dialect/Rt/RtOps.td RtOps op)

foreach(group Transforms Conversion)
  set(LLVM_TARGET_DEFINITIONS ${group}/Passes.td)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${group})
  mlir_tablegen(${group}/Passes.h.inc -gen-pass-decls -name DfOps${group})
endforeach()

add_public_tablegen_target(DfOpsIncGen)

# docs/reference.md is a copy of this file, which a test keeps current.
set(parts)
foreach(part "Dialect/DfOps/Reference.td;dialect" "Transforms/Passes.td;pass" "Conversion/Passes.td;pass")
  list(POP_FRONT part LLVM_TARGET_DEFINITIONS kind)
  string(MAKE_C_IDENTIFIER ${LLVM_TARGET_DEFINITIONS} name)
  mlir_tablegen(${name}.md -gen-${kind}-doc)
  list(APPEND parts ${CMAKE_CURRENT_BINARY_DIR}/${name}.md)
endforeach()
file(CONFIGURE OUTPUT Passes.md CONTENT "\n## Passes\n\n")
list(INSERT parts 1 ${CMAKE_CURRENT_BINARY_DIR}/Passes.md)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/reference.md
  COMMAND ${CMAKE_COMMAND} -E cat ${parts} > ${PROJECT_BINARY_DIR}/reference.md
  DEPENDS ${parts})
add_custom_target(dfops-reference DEPENDS ${PROJECT_BINARY_DIR}/reference.md)
