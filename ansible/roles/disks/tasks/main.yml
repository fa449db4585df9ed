# A unit and not a one-off, because a cloud wipes local NVMe whenever a machine stops.
- name: Install the script that prepares the disks
  ansible.builtin.copy:
    src: popcorn-disks
    dest: /usr/local/sbin/popcorn-disks
    mode: "0755"

- name: Install its unit
  ansible.builtin.template:
    src: popcorn-disks.service.j2
    dest: /etc/systemd/system/popcorn-disks.service
    mode: "0644"
  register: disks_unit

- name: Prepare the disks
  block:
    - name: Run the unit
      ansible.builtin.systemd_service:
        name: popcorn-disks
        state: started
        daemon_reload: "{{ disks_unit.changed }}"
  rescue:
    - name: Read why it failed
      ansible.builtin.command: journalctl --identifier popcorn-disks --lines 3 --output cat
      register: disks_journal
      changed_when: false

    - name: Stop here
      ansible.builtin.fail:
        msg: "{{ disks_journal.stdout }}"

- name: Check that an ordered machine has the room that the plan fills
  ansible.builtin.command:
    argv: [df, --block-size=1, --output=size, "{{ popcorn_data }}"]
  register: disks_size
  changed_when: false
  check_mode: false
  when: popcorn_plan.supply == 'order'

- name: Stop if it has not
  ansible.builtin.assert:
    that: disks_size.stdout_lines[-1] | int >= popcorn_machine.used_bytes
    fail_msg: >-
      {{ popcorn_data }} holds {{ disks_size.stdout_lines[-1] | int | filesizeformat }}, and the plan fills {{ popcorn_machine.used_bytes | filesizeformat }}.
      Install the system with RAID 0, or list the data disks under popcorn_disks.
    quiet: true
  when: popcorn_plan.supply == 'order'
