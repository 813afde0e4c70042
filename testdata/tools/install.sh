#!/bin/sh
# Installs the pinned tools that the tests run: npm packages beside this script, and ruff and
# golangci-lint in .cache/bin. What is already in place costs nothing.
set -eu

ruff_version=0.16.9
golangci_version=2.12.2
golangci_old_version=1.59.1
actionlint_version=1.7.12

tools=$(cd "$(dirname "$0")" && pwd)
cache=$(cd "$tools/../.." && pwd)/.cache
mkdir -p "$cache/bin"

have() { command -v "$1" >/dev/null 2>&1; }

# npm_packages FOLDER
npm_packages() {
	cmp -s "$1/package-lock.json" "$1/node_modules/.installed" && return
	(cd "$1" && npm ci --no-audit --no-fund && cp package-lock.json node_modules/.installed)
}

# Each from_ function takes a name and a version, and leaves the program in $work/bin.
from_conda() {
	have micromamba && micromamba create --quiet --yes --no-deps --override-channels --channel conda-forge --prefix "$work" "$1=$2"
}

from_go() {
	case $1-$2 in
	actionlint-*) module=github.com/rhysd/actionlint ;;
	golangci-lint-1.*) module=github.com/golangci/golangci-lint ;;
	*) module=github.com/golangci/golangci-lint/v2 ;;
	esac
	GOBIN=$work/bin go install "$module/cmd/$1@v$2"
}

from_pypi() {
	if have uv; then
		uv pip install --quiet --target "$work" "$1==$2"
	else
		have python3 && python3 -m pip install --quiet --target "$work" "$1==$2"
	fi
}

# program NAME VERSION SOURCE...
program() {
	name=$1 version=$2
	shift 2
	[ -x "$cache/bin/$name" ] && [ -e "$cache/$name-$version" ] && return
	echo "installing $name $version"
	work=$cache/installing
	for source; do
		rm -rf "$work"
		if "$source" "$name" "$version"; then
			rm -f "$cache/bin/$name" "$cache/$name"-*
			cp "$work/bin/$name" "$cache/bin/$name"
			rm -rf "$work"
			touch "$cache/$name-$version"
			return
		fi
	done
	if have "$name" && "$name" --version | grep -qwF "$version"; then
		return
	fi
	echo "could not install $name $version, which the tests need: put that version on the PATH, or install micromamba, and try again" >&2
	exit 1
}

# system_program NAME: a program that the system's package of that name brings, at any version.
system_program() {
	have "$1" && return
	if have apt-get && [ "$(id -u)" = 0 ]; then
		echo "installing $1"
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$1" >/dev/null && return
	fi
	echo "the tests need $1 on the PATH: install your system's package of that name, and try again" >&2
	exit 1
}

npm_packages "$tools"
npm_packages "$tools/native"
npm_packages "$tools/schemas"
npm_packages "$tools/checkers"
for older in oldest eslint7 eslint8 eslint9; do npm_packages "$tools/$older"; done
program ruff "$ruff_version" from_conda from_pypi
program golangci-lint "$golangci_version" from_conda from_go
program actionlint "$actionlint_version" from_conda from_go
system_program chromium
# It goes off the PATH, into a cache of its own.
(cache=$cache/oldest && mkdir -p "$cache/bin" && program golangci-lint "$golangci_old_version" from_conda from_go)
for extra; do system_program "$extra"; done
