- name: Check the settings
  ansible.builtin.assert:
    that:
      - release_archive is file
      - popcorn_manifest_key is match('[A-Za-z0-9+/]{59}=$')
      - popcorn_keys or popcorn_direct or popcorn_store | default('') is match('s3://')
      - popcorn_peers is defined or not popcorn_plan.relays
      - groups.popcorn | sort == popcorn_plan.machines | sort
    fail_msg: Fill in settings.yml, and see that inventory.json is from the same export as terraform.tfvars.json.
    quiet: true

# Ubuntu restarts a service whenever a library of its is updated, and updates every machine within the same hour.
- name: Make needrestart's folder, before any package can set it off
  ansible.builtin.file:
    path: /etc/needrestart/conf.d
    state: directory
    mode: "0755"

- name: Leave restarts to upgrade.yml
  ansible.builtin.copy:
    content: |
      $nrconf{override_rc}{qr(^popcorn)} = 0;
    dest: /etc/needrestart/conf.d/popcorn.conf
    mode: "0644"

- name: Add the user that servers run as
  ansible.builtin.user:
    name: "{{ popcorn_service }}"
    system: true
    home: /var/lib/{{ popcorn_service }}
    create_home: false
    shell: /usr/sbin/nologin

- name: Name the release by its content
  ansible.builtin.stat:
    path: "{{ release_archive }}"
    checksum_algorithm: sha256
  register: release_stat
  delegate_to: localhost
  become: false

- name: Install the release
  vars:
    release_folder: /opt/{{ popcorn_service }}/releases/{{ release_stat.stat.checksum[:16] }}
  block:
    - name: Look for it
      ansible.builtin.stat:
        path: "{{ release_folder }}/.whole"
      register: release_whole

    - name: Unpack it
      when: not release_whole.stat.exists
      block:
        - name: Make its folder
          ansible.builtin.file:
            path: "{{ release_folder }}"
            state: directory
            mode: "0755"

        - name: Unpack the archive
          ansible.builtin.unarchive:
            src: "{{ release_archive }}"
            dest: "{{ release_folder }}"
            extra_opts: [--strip-components=1, --no-same-owner]

        - name: Mark it whole
          ansible.builtin.copy:
            content: ""
            dest: "{{ release_folder }}/.whole"
            mode: "0644"

    - name: See whether it has a Java, a native kernel and a SEAL of its own that run here
      ansible.builtin.command:
        argv: ["{{ release_folder }}/libexec/bundled"]
        removes: "{{ release_folder }}/libexec/bundled"
      register: release_bundled
      changed_when: "'Removing' in release_bundled.stderr | default('')"
      check_mode: false

    - name: See which processor this is
      ansible.builtin.command:
        argv: [uname, -m]
      register: release_machine
      changed_when: false
      check_mode: false

    - name: Install the tools that the roles use, and whatever it does not bring
      ansible.builtin.import_tasks: packages.yml

    - name: Make it the one that starts next
      ansible.builtin.file:
        src: "{{ release_folder }}"
        dest: /opt/{{ popcorn_service }}/current
        state: link

- name: Install SEAL
  ansible.builtin.import_tasks: seal.yml
  when: popcorn_uses_seal
