# What `cmake --install` puts under a prefix, and the Debian package of the same.

# The programs and their data lie together, as in the build folder, so base/installation.h finds
# them in the same way. The command is a link into that folder, and the prefix can be moved.
install(TARGETS ostraca ostraca-trainer ostraca-worker DESTINATION lib/ostraca)
install(DIRECTORY ${OSTRACA_DATA_DIR} DESTINATION lib/ostraca)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/packaging)
file(CREATE_LINK ../lib/ostraca/ostraca ${PROJECT_BINARY_DIR}/packaging/ostraca SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/packaging/ostraca DESTINATION bin)

install(FILES config/settings.toml config/extract.sbatch DESTINATION share/ostraca)
install(FILES config/sysusers.conf DESTINATION lib/sysusers.d RENAME ostraca.conf)
# The prefix is known only when it is installed.
install(CODE "configure_file([[${PROJECT_SOURCE_DIR}/config/ostraca.service]]
                             [[${PROJECT_BINARY_DIR}/packaging/ostraca.service]] @ONLY)")
install(FILES ${PROJECT_BINARY_DIR}/packaging/ostraca.service DESTINATION lib/systemd/system)

install(FILES ${PROJECT_BINARY_DIR}/ostraca.1.gz DESTINATION share/man/man1)
install(FILES README.md CHANGELOG.md CITATION.cff CONTRIBUTING.md LICENSE
        DESTINATION share/doc/ostraca)
install(DIRECTORY docs DESTINATION share/doc/ostraca)
install(FILES ${PROJECT_BINARY_DIR}/web-licences.txt DESTINATION share/doc/ostraca)
install(FILES config/debian/copyright DESTINATION share/doc/ostraca)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ostraca)
set(CPACK_PACKAGE_CONTACT "The Ostraca authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "search engine and archive for 3D scans of decorated artefacts")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Identifies the design on a stamped sherd, finds the sherds that carry a design,
and finds reliefs like a marked region, from a command line or in a browser.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
# dpkg-shlibdeps adds the libraries. Captions need the font.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-dejavu-core, systemd-standalone-sysusers | systemd-sysusers")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA postinst postrm prerm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${PROJECT_SOURCE_DIR}/config/debian/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_SET_DESTDIR ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
