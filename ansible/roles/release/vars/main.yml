release_archive: "{{ [popcorn_bundle, popcorn_archive] | path_join }}"
release_builds_seal: "{{ popcorn_keys and popcorn_seal_library is not defined }}"
release_packages: >-
  {{ ['openjdk-21-jre-headless', 'openssl']
     + ([] if popcorn_keys else ['mdadm', 'e2fsprogs'])
     + (['g++', 'make', 'cmake', 'python3-pip', 'python3-venv'] if release_builds_seal else []) }}
