# What `enforce run` needs outside Python. It is C, so that no job is made to load our libstdc++.
enable_language(C)

add_executable(enforce_command command.c)
set_target_properties(enforce_command PROPERTIES OUTPUT_NAME enforce C_STANDARD 11)
install(TARGETS enforce_command DESTINATION ${SKBUILD_SCRIPTS_DIR})

add_library(enforce_stacks MODULE stacks.c)
set_target_properties(enforce_stacks PROPERTIES PREFIX "" C_STANDARD 11)
# A signal handler must not wait for the dynamic linker.
target_link_options(enforce_stacks PRIVATE LINKER:-z,now)
install(TARGETS enforce_stacks DESTINATION lib)

install(FILES enforce_run.pth DESTINATION ${SKBUILD_PLATLIB_DIR})
