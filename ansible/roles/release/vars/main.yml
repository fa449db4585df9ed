release_archive: "{{ [popcorn_bundle, popcorn_archive] | path_join }}"
release_finds_seal: "{{ popcorn_uses_seal and popcorn_seal_library is not defined }}"
# Named as its archive is, so that another release goes in another folder.
release_seal_source: >-
  {{ '/opt/' ~ popcorn_service ~ '/sources/' ~ popcorn_seal_source | basename if release_finds_seal and popcorn_seal_source is defined else '' }}
release_brings: "{{ release_bundled.stdout_lines | default([]) }}"
release_compiles_seal: "{{ release_finds_seal and (popcorn_seal_source is defined or 'seal' not in release_brings) }}"
release_compiles_kernel: "{{ 'kernel' not in release_brings and release_machine.stdout | default('') == 'x86_64' }}"
release_packages: >-
  {{ ['openssl']
     + ([] if 'java' in release_brings else ['openjdk-21-jre-headless'])
     + ([] if popcorn_keys else ['mdadm', 'e2fsprogs'])
     + (['fdisk'] if popcorn_stripe == ['--free-space'] else [])
     + (['gcc', 'libc6-dev'] if release_compiles_kernel else [])
     + (['g++', 'make', 'cmake', 'python3-pip', 'python3-venv'] if release_compiles_seal else []) }}
