# cmake -DSOURCE=root -DOUTPUT=folder -P CopyHeaders.cmake
#
# Copies the public headers, and under phalanx/detail the private ones that they include. Those
# includes are rewritten, so that a game's own "math/vector.h" and ours never meet.

cmake_minimum_required(VERSION 3.25)

file(GLOB waiting RELATIVE ${SOURCE}/include ${SOURCE}/include/phalanx/*.h)
set(seen ${waiting})
while(waiting)
  list(POP_FRONT waiting header)
  if(header MATCHES "^phalanx/")
    file(READ ${SOURCE}/include/${header} text)
  else()
    file(READ ${SOURCE}/shared/${header} text)
    set(header phalanx/detail/${header})
  endif()
  string(REGEX MATCHALL "#include \"[^\"]+" includes "${text}")
  list(TRANSFORM includes REPLACE "#include \"" "")
  list(REMOVE_ITEM includes ${seen})
  list(APPEND waiting ${includes})
  list(APPEND seen ${includes})
  string(REPLACE "#include \"" "#include \"phalanx/detail/" text "${text}")
  # An unchanged header keeps its date, so nothing is compiled again for it.
  file(WRITE ${OUTPUT}/scratch "${text}")
  get_filename_component(folder ${OUTPUT}/${header} DIRECTORY)
  file(MAKE_DIRECTORY ${folder})
  file(COPY_FILE ${OUTPUT}/scratch ${OUTPUT}/${header} ONLY_IF_DIFFERENT)
  list(APPEND copies ${OUTPUT}/${header})
endwhile()

file(GLOB_RECURSE stale ${OUTPUT}/*)
list(REMOVE_ITEM stale ${copies})
file(REMOVE ${stale})
