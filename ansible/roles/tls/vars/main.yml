tls_secrets: "{{ popcorn_bundle }}/secrets"
tls_by_address: "{{ ansible_host is match('[0-9.]+$') }}"
tls_new_key: [-newkey, ec, -pkeyopt, "ec_paramgen_curve:P-256", -nodes]
