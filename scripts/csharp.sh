#!/usr/bin/env bash
# Compiles the C# binding as C# 9 for .NET and for Mono, and runs its tests under both. It calls the
# SDK's compiler directly, so nothing comes from NuGet. usage: csharp.sh BIN_DIR [TEST...]
set -euo pipefail
cd "$(dirname "$0")/.."
bin=$(realpath "$1")
out=$PWD/build/csharp
sources=$PWD/integrations/csharp

# Debian has no .NET SDK.
DOTNET=${DOTNET:-$(command -v dotnet || echo "$out/sdk/lib/dotnet/dotnet")}
if [[ ! -x $DOTNET ]]; then
  if [[ $DOTNET != "$out"/* ]] || ! command -v micromamba >/dev/null; then
    echo "csharp: install the .NET SDK and set DOTNET to its dotnet program, or install micromamba" >&2
    exit 3
  fi
  micromamba create -y -q -p "$out/sdk" -c conda-forge dotnet-sdk
fi
export DOTNET DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
home=$(dirname "$(realpath "$DOTNET")")
newest() { printf '%s\n' "$@" | sort -V | tail -n 1; }
csc=$(newest "$home"/sdk/*/Roslyn/bincore/csc.dll)
framework=$(newest "$home"/packs/Microsoft.NETCore.App.Ref/*)

# compile RUNTIME REFERENCE...
compile() {
  local folder=$out/$1 references=("${@:2}")
  local options=(-nologo -noconfig -nostdlib -langversion:9 -optimize -warnaserror "${references[@]/#/-r:}")
  mkdir -p "$folder"
  "$DOTNET" "$csc" "${options[@]}" -unsafe -target:library -out:"$folder/Phalanx.dll" "$sources"/Phalanx/*.cs
  "$DOTNET" "$csc" "${options[@]}" -r:"$folder/Phalanx.dll" -out:"$folder/Tests.exe" "$sources"/tests/*.cs
}

compile dotnet "$framework"/ref/*/*.dll
printf '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "%s"}}}\n' \
  "${framework##*/}" >"$out/dotnet/Tests.runtimeconfig.json"
compile mono /usr/lib/mono/4.5/{mscorlib,System,System.Core}.dll

PHALANX_PROGRAMS=$bin PHALANX_CSHARP=$out PHALANX_CACHE=$out/cache LD_LIBRARY_PATH=$bin/../lib LC_ALL=C.UTF-8 \
  PYTHONPATH=docker:$sources/tests python3 -B -m unittest -v test_binding "${@:2}"
