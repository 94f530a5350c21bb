/* The release of CubeW whose interface this library has. */
#ifndef CUBEW_VERSION_H
#define CUBEW_VERSION_H

#define CUBEW_MAJOR_NUM 4
#define CUBEW_MINOR_NUM 8
#define CUBEW_BUGFIX_NUM 2
#define CUBEW_MAJOR "4"
#define CUBEW_MINOR "8"
#define CUBEW_BUGFIX "2"
#define CUBEW_SUFFIX ""
#define CUBEW_SHORT_VERSION "4.8"
#define CUBEW_VERSION "4.8.2"
#define CUBEW_FULL_VERSION CUBEW_VERSION
#define CUBEW_SHORT_NAME "CubeW"
#define CUBEW_FULL_NAME "CubeW-4.8.2"
#define CUBEW_REVISION "cube-rs"
#define CUBEW_REVISION_STRING CUBEW_REVISION

#define CUBEW_VERSION_CHECK(major, minor, bugfix) (((major) << 16) + ((minor) << 8) + (bugfix))
#define CUBEW_VERSION_NUMBER CUBEW_VERSION_CHECK(CUBEW_MAJOR_NUM, CUBEW_MINOR_NUM, CUBEW_BUGFIX_NUM)

#define LIBRARY_CURRENT "12"
#define LIBRARY_REVISION "2"
#define LIBRARY_AGE "4"

#endif
