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
