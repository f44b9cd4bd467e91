# The workbench, which the daemon serves from its data folder.
find_program(NPM npm REQUIRED)
set(installed ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/.package-lock.json)
add_custom_command(OUTPUT ${installed}
  COMMAND ${NPM} ci --loglevel=error --no-audit --no-fund
  DEPENDS package-lock.json
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Installing the workbench's packages")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.css src/*.svg src/*.ts src/*.tsx)
list(FILTER sources EXCLUDE REGEX "\\.d\\.ts$")
add_custom_command(OUTPUT ${OSTRACA_DATA_DIR}/web/index.html
  COMMAND ${NPM} run --silent build -- --logLevel warn --outDir ${OSTRACA_DATA_DIR}/web
  DEPENDS ${installed} ${sources} index.html tsconfig.json vite.config.ts
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Building the workbench")

add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/web-licences.txt
  COMMAND ${PROJECT_SOURCE_DIR}/tools/web-licences > ${PROJECT_BINARY_DIR}/web-licences.txt
  DEPENDS ${installed} ${PROJECT_SOURCE_DIR}/tools/web-licences)
add_custom_target(workbench
  DEPENDS ${OSTRACA_DATA_DIR}/web/index.html ${PROJECT_BINARY_DIR}/web-licences.txt)
