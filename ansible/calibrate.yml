# Measures one idle machine of each type, and writes machines.yaml for the spec's `machines:`.
- name: Calibrate
  hosts: popcorn
  any_errors_fatal: true
  vars_files: [../settings.yml]
  vars:
    popcorn_measured: >-
      {{ inventory_hostname == popcorn_plan.machines | dict2items
         | selectattr('value.model', 'eq', popcorn_machine.model) | map(attribute='key') | min }}
  tasks:
    - name: Check that nobody is watching
      ansible.builtin.uri:
        url: "{{ popcorn_admin }}/metrics"
        return_content: true
      register: popcorn_metrics
      failed_when: popcorn_metrics.content is search('(?m)^popcorn_viewers [1-9]')

    - name: Measure
      ansible.builtin.command:
        argv:
          - /opt/{{ popcorn_service }}/current/bin/popcorn
          - calibrate
          - --name={{ popcorn_machine.model }}
          - --dir={{ popcorn_data }}
          - --scratch={{ scratch | default('8GiB') }}
      environment:
        POPCORN_SEAL_LIB: "{{ '/opt/' ~ popcorn_service ~ '/libsealc.so' if popcorn_uses_seal else '' }}"
      register: popcorn_calibration
      changed_when: false
      when: popcorn_measured

    - name: Write machines.yaml
      ansible.builtin.copy:
        content: >-
          {{ {'format_version': 1, 'machines': ansible_play_hosts | map('extract', hostvars, 'popcorn_calibration') | selectattr('stdout', 'defined')
              | map(attribute='stdout') | map('from_yaml') | map(attribute='machines') | flatten} | to_nice_yaml }}
        dest: "{{ popcorn_bundle }}/machines.yaml"
        mode: "0644"
      delegate_to: localhost
      become: false
      when: inventory_hostname == ansible_play_hosts | first
