# Lets scikit-build-core pack what another build has installed in STAGE.
cmake_minimum_required(VERSION 3.25)
project(DfOpsStaged NONE)
install(DIRECTORY ${STAGE}/ DESTINATION . USE_SOURCE_PERMISSIONS COMPONENT Wheel)
