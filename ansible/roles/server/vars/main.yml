server_command: "{{ 'keyserver' if popcorn_keys else 'serve' }}"

# On the root disk, since a cloud wipes the data disk whenever a machine stops.
server_revocations: /var/lib/{{ popcorn_service }}/revocations.json

server_issues_tokens: "{{ popcorn_keys and (popcorn_bundle ~ '/secrets/token-keys.json') is file }}"

server_arguments: >-
  {{ [server_command, popcorn_data ~ '/generations', '--machine=' ~ inventory_hostname,
      '--listen=0.0.0.0', '--port=' ~ popcorn_plan.service_port,
      '--tls-cert=/etc/' ~ popcorn_service ~ '/tls.pem', '--tls-key=/etc/' ~ popcorn_service ~ '/tls.key',
      '--admin-listen=' ~ popcorn_admin_address, '--admin-port=' ~ popcorn_plan.admin_port,
      '--manifest-key=' ~ popcorn_manifest_key, '--drain=' ~ popcorn_plan.drain_seconds ~ 's',
      '--revocations=' ~ server_revocations, '--endpoints=/etc/' ~ popcorn_service ~ '/endpoint.json']
     + (['--allow-old-seal'] if popcorn_allow_old_seal | default(false) | bool else [])
     + (['--linger=' ~ popcorn_linger] if popcorn_linger is defined else [])
     + (['--web-port=' ~ popcorn_plan.web_port, '--web-cert=/var/lib/popcorn-web/web.pem'] if popcorn_web else [])
     + (server_key_arguments if popcorn_keys else server_object_arguments) }}
server_key_arguments: >-
  {{ ['--ledger=' ~ popcorn_data ~ '/ledger.db']
     + (['--token-keys=/etc/' ~ popcorn_service ~ '/token-keys.json'] if server_issues_tokens else [])
     + (['--sign-in=/etc/' ~ popcorn_service ~ '/sign-in.json'] if popcorn_sign_in is defined else [])
     + (['--token-life=' ~ popcorn_token_life] if popcorn_token_life is defined else [])
     + (['--serve-page'] if popcorn_plan.web == 'keyserver' else []) }}
server_object_arguments: >-
  {{ ['--reply-memory=' ~ popcorn_machine.reply_memory_bytes] + ([] if popcorn_direct else popcorn_store_options)
     + (['--share-key=/etc/popcorn/share-key.json'] if popcorn_web else [])
     + (['--port-rate=' ~ popcorn_machine.port_bps ~ 'bps'] if popcorn_machine.port_bps is defined else [])
     + (['--instance-role'] if popcorn_instance_role | default(false) else [])
     + (['--store-ca=/etc/popcorn/store-ca.pem'] if popcorn_store_ca is defined else [])
     + (['--query-memory=' ~ popcorn_machine.query_memory_bytes] if popcorn_plan.homomorphic | default(false) else [])
     + (['--approved-peers=/etc/popcorn/approved-peers.txt'] if popcorn_approved_peers is defined else [])
     + (['--open-peers'] if popcorn_open_peers | default(false) | bool else [])
     + (['--keyserver=/etc/popcorn/keyserver.json'] if popcorn_pulls_revocations else [])
     + (['--maskers=/etc/popcorn/peers.json'] if popcorn_plan.relays else [])
     + (['--receipt-key=/etc/popcorn/receipt-key.json'] if popcorn_plan.mirror else []) }}
