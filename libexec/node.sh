# shellcheck shell=bash
# Sourced after tools.sh, in a folder with a package-lock.json: puts Node on the path, and installs that folder's libraries.

# From 22.18, Node runs TypeScript as it is.
if [ "$(node -p 'Boolean(process.features.typescript)' 2>/dev/null)" != true ]; then
  locked node conda_install node nodejs=24 || die "the page is built with Node 22.18 or later. Install it."
  PATH=$POPCORN_CACHE/tools/node/bin:$PATH
fi

install_libraries() {
  ! cmp -s package-lock.json node_modules/.installed || return 0
  say "Installing the libraries of $PWD"
  bounded 15 npm ci --loglevel=error >&2 && cp package-lock.json node_modules/.installed
}
locked npm install_libraries || die "npm could not install the libraries of $PWD."
