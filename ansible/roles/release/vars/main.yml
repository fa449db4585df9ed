release_archive: "{{ [popcorn_bundle, popcorn_archive] | path_join }}"
release_builds_seal: "{{ popcorn_uses_seal and popcorn_seal_library is not defined }}"
# Named as its archive is, so that another release goes in another folder.
release_seal_source: >-
  {{ '/opt/' ~ popcorn_service ~ '/sources/' ~ popcorn_seal_source | basename if release_builds_seal and popcorn_seal_source is defined else '' }}
release_packages: >-
  {{ ['openjdk-21-jre-headless', 'openssl']
     + ([] if popcorn_keys else ['mdadm', 'e2fsprogs'])
     + (['g++', 'make', 'cmake', 'python3-pip', 'python3-venv'] if release_builds_seal else []) }}
