web_arguments: >-
  {{ ['certificate', '--folder=/var/lib/popcorn-web', '--directory=' ~ popcorn_acme_directory | default(popcorn_lets_encrypt)]
     + (['--directory-ca=/var/lib/popcorn-web/directory-ca.pem'] if popcorn_acme_ca is defined else [])
     + (['--email=' ~ popcorn_acme_email] if popcorn_acme_email is defined else [])
     + ['--', popcorn_web_name] }}
