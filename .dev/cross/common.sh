# shellcheck shell=bash
# What the cross builds share. Sourced from the top of the source tree.
# shellcheck source=.dev/build.sh
source .dev/build.sh

debian_mirror() {
    # shellcheck disable=SC2016 # The fields are apt's.
    apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $1" 'Component: main' |
        awk '/\/(debian|ubuntu)\/?$/ && !best { best = $0 } NR == 1 { first = $0 }
             END { print best ? best : first }'
}

# private_apt FOLDER deb|deb-src ARCHITECTURE ARGUMENT...: runs apt-get in FOLDER, with a signed
# index of its own from this machine's mirror. Nothing of the system's is needed or changed.
private_apt() (
    local folder kind=$2 architecture=$3 release mirror
    mkdir -p "$1/lists/partial" "$1/none"
    folder=$(realpath "$1")
    # shellcheck source=/dev/null
    release=$(. /etc/os-release && echo "$VERSION_CODENAME")
    mirror=$(debian_mirror "$release")
    if [[ -z $mirror ]]; then
        echo "apt knows no mirror of $release, so it cannot ${*:4}." >&2
        return 1
    fi
    echo "$kind $mirror $release main" >"$folder/sources.list"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list"
        -o "Dir::Etc::SourceParts=$folder/none" -o "Dir::State::Lists=$folder/lists"
        -o "Dir::State::Status=/dev/null" -o "Dir::Cache=$folder" -o "APT::Sandbox::User=$(id -un)"
        -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
        -o Acquire::Languages=none -o Acquire::Retries=3)
    cd "$folder" && "${apt[@]}" update && "${apt[@]}" "${@:4}"
)

# cross_setup FOLDER CROSS_FILE [MESON_OPTION...]: FOLDER/deps.ini says where the dependencies are.
cross_setup() {
    configure "$1" --cross-file "$2" --cross-file "$1/deps.ini" --werror "${@:3}"
}
