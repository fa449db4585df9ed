# Oracle's images reject all but SSH on the machine itself. The subnet's security list decides who reaches these ports.
- name: Look for the image's rules
  ansible.builtin.stat:
    path: /etc/iptables/rules.v4
  register: firewall_rules

- name: Open the ports
  when: firewall_rules.stat.exists
  vars:
    firewall_ports: "{{ ([popcorn_plan.service_port, popcorn_plan.admin_port] + popcorn_plan.guest_ports + popcorn_plan.web_ports) | map('string') | list }}"
  block:
    - name: Open them now
      ansible.builtin.iptables:
        action: insert
        chain: INPUT
        protocol: tcp
        destination_port: "{{ item }}"
        jump: ACCEPT
      loop: "{{ firewall_ports }}"

    - name: Open them at each boot
      ansible.builtin.lineinfile:
        path: /etc/iptables/rules.v4
        line: -A INPUT -p tcp -m tcp --dport {{ item }} -j ACCEPT
        insertbefore: ^-A INPUT -j REJECT
      loop: "{{ firewall_ports }}"
