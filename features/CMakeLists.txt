ostraca_layer(features PUBLIC ostraca_io PRIVATE Eigen3::Eigen )

file(GLOB weights RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/learned CONFIGURE_DEPENDS learned/*.weights)
foreach(name ${weights})
  configure_file(learned/${name} ${OSTRACA_DATA_DIR}/${name} COPYONLY)
endforeach()
