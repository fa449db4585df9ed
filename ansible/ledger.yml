# Gives every key server the union of all their counts, and keeps that union in secrets/ledger.db. Servers stay in service.
# One that cannot be reached fails the run, but the others are merged all the same.
- name: Merge the ledgers
  hosts: popcorn
  vars_files: [../settings.yml]
  vars:
    popcorn_merge: ["/opt/{{ popcorn_service }}/current/bin/popcorn", ledger, merge, --format=json]
    popcorn_ledger: "{{ popcorn_data }}/ledger.db"
    popcorn_copies: "{{ popcorn_bundle }}/secrets/ledgers"
  tasks:
    - name: Check that these are the key servers
      ansible.builtin.assert:
        that: popcorn_keys
        fail_msg: Run this in the key server's bundle. A domain keeps no counts.
        quiet: true

    # Files travel without sudo, under which Ansible would hold a whole ledger in memory.
    - name: Make a private folder
      ansible.builtin.tempfile:
        state: directory
        path: /var/tmp
      become: false
      register: popcorn_scratch
      changed_when: false

    - name: Exchange counts
      block:
        # A copy of the file would lack what is in its write-ahead log. A merge reads both, in one transaction.
        - name: Take a snapshot of the live ledger
          ansible.builtin.command:
            argv: "{{ popcorn_merge + [popcorn_scratch.path ~ '/snapshot.db', popcorn_ledger] }}"
          changed_when: false

        - name: Let the login read it
          ansible.builtin.file:
            path: "{{ popcorn_scratch.path }}/snapshot.db"
            owner: "{{ popcorn_scratch.uid }}"
            mode: "0600"
          changed_when: false

        - name: Fetch it
          ansible.builtin.fetch:
            src: "{{ popcorn_scratch.path }}/snapshot.db"
            dest: "{{ popcorn_copies }}/{{ inventory_hostname }}"
            flat: true
          become: false
          changed_when: false

        - name: Add the snapshots to the bundle's ledger
          ansible.builtin.command:
            argv: >-
              {{ [popcorn_command, 'ledger', 'merge', '--format=json', 'secrets/ledger.db']
                 + ansible_play_hosts | map('regex_replace', '^', 'secrets/ledgers/') | list }}
            chdir: "{{ popcorn_bundle }}"
          register: popcorn_union
          changed_when: popcorn_union.rc == 0 and (popcorn_union.stdout | from_json).added > 0
          delegate_to: localhost
          become: false
          any_errors_fatal: true
          when: inventory_hostname == ansible_play_hosts | first

        - name: Send the union
          ansible.builtin.copy:
            src: "{{ popcorn_bundle }}/secrets/ledger.db"
            dest: "{{ popcorn_scratch.path }}/union.db"
            mode: "0600"
          become: false
          diff: false
          changed_when: false

        - name: Add it to the live ledger
          ansible.builtin.command:
            argv: "{{ popcorn_merge + [popcorn_ledger, popcorn_scratch.path ~ '/union.db'] }}"
          register: popcorn_merged
          changed_when: popcorn_merged.rc == 0 and (popcorn_merged.stdout | from_json).added > 0
      always:
        - name: Remove the private folder
          ansible.builtin.file:
            path: "{{ popcorn_scratch.path }}"
            state: absent
          changed_when: false

        - name: Remove the fetched snapshot
          ansible.builtin.file:
            path: "{{ popcorn_copies }}/{{ inventory_hostname }}"
            state: absent
          delegate_to: localhost
          become: false
          changed_when: false
