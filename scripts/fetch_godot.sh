#!/usr/bin/env bash
# Unpacks Debian testing's Godot 4 and its libraries into a folder, and installs nothing: Debian 12
# and 13 have only Godot 3. FOLDER/godot then starts it.
# usage: scripts/fetch_godot.sh FOLDER
set -euo pipefail

mkdir -p "$1"/{apt/lists/partial,apt/archives/partial,root}
folder=$(realpath "$1")
echo 'deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian testing main' \
  >"$folder/apt/sources.list"
: >"$folder/apt/status"
apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/apt/sources.list" -o Dir::Etc::SourceParts=-
  -o "Dir::State::Lists=$folder/apt/lists" -o "Dir::State::Status=$folder/apt/status"
  -o "Dir::Cache=$folder/apt" -o Acquire::Languages=none -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
# Godot opens the window system's libraries as it runs, so its package does not ask for them all.
"${apt[@]}" install -y --download-only --no-install-recommends godot libgl1 libglx-mesa0 \
  libgl1-mesa-dri libx11-6 libxcursor1 libxext6 libxi6 libxinerama1 libxrandr2 libxrender1 \
  libxkbcommon0 libfontconfig1 libvulkan1 mesa-vulkan-drivers
for package in "$folder"/apt/archives/*.deb; do dpkg -x "$package" "$folder/root"; done
rm -r "$folder/apt"

# It needs the newer C library that came with it. The program itself must name that loader, because
# the editor runs a game by starting its own file again.
libraries=$folder/root/usr/lib/$(uname -m)-linux-gnu
patchelf --set-interpreter "$(realpath "$libraries"/ld-linux*.so.?)" "$folder/root/usr/bin/godot"
patchelf --force-rpath --set-rpath "$libraries:$libraries/pulseaudio" "$folder/root/usr/bin/godot"
# These have paths of their own, which would override the program's.
for library in "$libraries"/{libpulse.so.0,libpulse-simple.so.0,libLLVM.so.*}; do
  patchelf --remove-rpath "$library"
done
cat >"$folder/godot" <<'SCRIPT'
#!/bin/sh
root=$(dirname "$(realpath "$0")")/root
export VK_DRIVER_FILES="$root/usr/share/vulkan/icd.d"
exec "$root/usr/bin/godot" "$@"
SCRIPT
chmod +x "$folder/godot"
