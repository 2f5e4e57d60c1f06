# shellcheck shell=bash
# Functions that install what is missing. They are written for Debian; elsewhere,
# or without root or sudo, they name what to install. Source this from the
# repository's root.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/ofb

has() { command -v "$1" >/dev/null; }

can_apt() { has apt-get && { [[ $EUID == 0 ]] || has sudo; }; }

apt_install() {
  local sudo=()
  if ! can_apt; then
    echo "Install this first, then try again: $*" >&2
    return 1
  fi
  echo "Installing with apt-get: $*" >&2
  [[ $EUID == 0 ]] || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends ca-certificates "$@" >&2
}

need_browser() {
  [[ -n ${OFB_BROWSER:-} ]] || has chromium || has chromium-browser || has google-chrome && return
  # Otherwise ofb finds a browser in the usual places or downloads one.
  if can_apt; then apt_install chromium fonts-dejavu-core fonts-noto-color-emoji; fi
}

go_builds_ofb() { go list -m >/dev/null 2>&1 && [[ $(go env GOTOOLCHAIN) ]]; }

# Go 1.21 and later fetch the toolchain that go.mod asks for. Debian 12's is
# older, but can download that toolchain as the checksummed module that it is.
need_go() {
  export GOTOOLCHAIN=auto
  local version=go1.26.8 module dir
  [[ -d $cache/$version ]] && PATH=$cache/$version/bin:$PATH
  has go || apt_install golang-go
  go_builds_ofb && return
  echo "Installing $version in $cache" >&2
  module=golang.org/toolchain@v0.0.1-$version.$(go env GOOS)-$(go env GOARCH)
  mkdir -p "$cache"
  dir=$(mktemp -d "$cache/go.XXXXXX")
  (cd "$dir" && go mod download "$module")
  cp -R "$(go env GOMODCACHE)/$module/." "$dir"
  chmod -R u+w "$dir"
  chmod -R +x "$dir/bin" "$dir/pkg/tool"
  # A module cannot hold other go.mod files, so the toolchain's come renamed.
  find "$dir" -name _go.mod -execdir cp _go.mod go.mod ';'
  mv "$dir" "$cache/$version"
  PATH=$cache/$version/bin:$PATH
}

need_linters() {
  local version=2.15.0
  has npm || apt_install nodejs npm
  npm ci --no-audit --no-fund --loglevel error
  if [[ ! -x $cache/python/bin/mypy ]]; then
    python3 -m venv "$cache/python" 2>/dev/null || { apt_install python3-venv && python3 -m venv "$cache/python"; }
    "$cache/python/bin/pip" install --quiet ruff==0.17.8 mypy==2.5.0
  fi
  PATH=$(go env GOPATH)/bin:$cache/bin:$PATH:$cache/python/bin
  if [[ $(golangci-lint version --short 2>/dev/null) != "$version" ]]; then
    GOBIN=$cache/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
    PATH=$cache/bin:$PATH
  fi
}

# OpenEnv's own client and validator, which the tests of `ofb serve` run. Its web interface is left out.
need_openenv() {
  local version=0.10.0
  export OFB_TEST_OPENENV=$cache/openenv-$version/bin
  local uv=("$OFB_TEST_OPENENV/uv" pip install --quiet --python "$OFB_TEST_OPENENV/python")
  [[ -x $OFB_TEST_OPENENV/openenv ]] && return
  python3 -m venv "${OFB_TEST_OPENENV%/bin}" 2>/dev/null || { apt_install python3-venv && python3 -m venv "${OFB_TEST_OPENENV%/bin}"; }
  "$OFB_TEST_OPENENV/pip" install --quiet uv==0.14.0
  "${uv[@]}" fastapi 'fastmcp>=3,<4' httpx huggingface_hub openai pyyaml requests tomli tomli-w typer websockets
  "${uv[@]}" --no-deps "openenv==$version"
}
