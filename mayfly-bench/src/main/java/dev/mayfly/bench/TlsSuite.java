package dev.mayfly.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.bench.Sweep.Step;
import dev.mayfly.testkit.Peer;
import dev.mayfly.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Commands and handshakes under TLS 1.3, with a P-256 certificate. */
final class TlsSuite {
  private static final int KEYS = 1000;
  private static final String GET = "GET key:{n}";
  private static final String SET_16K = "SET key:{n} {v16000}";
  private static final String SET_32 = "SET key:{n} {v32}";

  static final Suite SUITE =
      new Sweep(
          "tls",
          TlsSuite::start,
          List.of(
              secured("tls-get-p1", SET_32, new Load(GET, KEYS, 1, 10), 10_000),
              secured("tls-get-p16", SET_32, new Load(GET, KEYS, 16, 10), 160_000),
              secured("tls-get-16k", SET_16K, new Load(GET, KEYS, 4, 10), 10_000),
              // valkey-benchmark stalls on a write of more than one TLS record.
              secured("tls-set-16k", SET_16K, new Load(SET_16K, KEYS, 1, 10), 5_000),
              secured("tls-handshake", SET_32, new Load(GET, KEYS, 1, 10).with("-k", "0"), 10)));

  private TlsSuite() {}

  /** A round has at least {@code least} commands, so that its few handshakes count for little. */
  private static Step secured(String name, String fill, Load load, int least) {
    return new Step(
        name,
        trial -> {
          Load.fill(trial, fill, KEYS);
          String port = trial.client().configGet("tls-port").values().iterator().next();
          Load secure = load.with("-p", port, "--tls", "--insecure");
          return Speed.of(trial, count -> secure.send(trial, count), least).figures(name);
        });
  }

  /** Starts a server with a certificate made for the occasion. */
  private static Trial start(Contender contender) throws IOException {
    Path key = Files.createTempFile("key", ".pem");
    Path certificate = Files.createTempFile("certificate", ".pem");
    try {
      List<String> words = new ArrayList<>();
      words.add(Peer.VALKEY.program("server").resolveSibling("openssl").toString());
      words.addAll(List.of("req", "-x509", "-nodes", "-subj", "/CN=bench", "-config", "/dev/null"));
      words.addAll(List.of("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"));
      words.addAll(List.of("-keyout", key.toString(), "-out", certificate.toString()));
      Process openssl = new ProcessBuilder(words).redirectErrorStream(true).start();
      String output = new String(openssl.getInputStream().readAllBytes(), UTF_8);
      if (openssl.onExit().join().exitValue() != 0) {
        throw new IOException("openssl failed: " + output);
      }
      List<String> flags = new ArrayList<>(List.of("--tls-auth-clients", "no"));
      flags.addAll(List.of("--tls-port", Integer.toString(ServerProcess.freePort())));
      flags.addAll(List.of("--tls-cert-file", certificate.toString()));
      flags.addAll(List.of("--tls-key-file", key.toString()));
      Trial trial = new Trial(contender, flags.toArray(String[]::new));
      trial.client().ping(); // It has read the files by then.
      return trial;
    } finally {
      Files.delete(key);
      Files.delete(certificate);
    }
  }
}
