// The lab's internet: one web server on every outside address, which says under what name it was reached.
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';

const read = (name) => readFileSync(`${process.env.LAB}/${name}`);
const greet = (request, response) =>
  response.end(`reached ${request.socket.servername || request.headers.host}`);

for (const port of [80, 8080]) http.createServer(greet).listen(port);
https.createServer({ key: read('web.key'), cert: read('web.crt') }, greet).listen(443);
