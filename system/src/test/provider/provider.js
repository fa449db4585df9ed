// provider.js SETTINGS: runs oidc-provider as a JSON file says. Any password lets an account in, and the accounts are read afresh for each request.
import {readFileSync} from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import process from 'node:process';
// biome-ignore lint/correctness/noUnresolvedImports: it is installed only for the tests that run it
import Provider from 'oidc-provider';

const settings = () => JSON.parse(readFileSync(process.argv[2]));
const {issuer, client_id, client_secret, redirect_uris, certificate, key} = settings();

const provider = new Provider(issuer, {
  clients: [{client_id, client_secret, redirect_uris, grant_types: ['authorization_code', 'refresh_token']}],
  claims: {openid: ['sub'], groups: ['groups']},
  features: {revocation: {enabled: true}},
  pkce: {required: () => true},
  rotateRefreshToken: true,
  findAccount(_, id) {
    const claims = settings().accounts[id];
    return claims && {accountId: id, claims: () => ({sub: id, ...claims})};
  },
});

const {hostname, port} = new URL(issuer);
const server = certificate ? https.createServer({cert: readFileSync(certificate), key: readFileSync(key)}, provider.callback()) : http.createServer(provider.callback());
server.listen(Number(port), hostname, () => console.error('listening'));
