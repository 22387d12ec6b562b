package dev.mayfly.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.testkit.Peer;
import dev.mayfly.testkit.ServerProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Runs the same snippets here, in every tier, and in a real Valkey, and compares all their results
 * and error messages. The properties {@code lua.seed} and {@code lua.snippets} widen the search.
 */
class ValkeyDifferentialTest {
  private static final int SNIPPETS_PER_SCRIPT = 40;

  private static ServerProcess valkey;

  @BeforeAll
  static void start() {
    valkey = Peer.VALKEY.start();
  }

  @AfterAll
  static void stop() {
    if (valkey != null) {
      valkey.close();
    }
  }

  @Test
  void writtenSnippetsAgree() throws IOException {
    // Scripts that cannot make a metatable are compiled differently, so keep the two kinds apart.
    Map<Boolean, List<String>> byKind =
        resource("snippets.lua")
            .lines()
            .collect(Collectors.partitioningBy(line -> line.matches(".*(setmetatable|load).*")));
    assertThat(differences(byKind.get(false))).isEmpty();
    assertThat(differences(byKind.get(true))).isEmpty();
  }

  @Test
  void generatedSnippetsAgree() throws IOException {
    SnippetGenerator generator = new SnippetGenerator(Long.getLong("lua.seed", 1));
    int count = Integer.getInteger("lua.snippets", 2000);
    assertThat(differences(Stream.generate(generator::next).limit(count).toList())).isEmpty();
  }

  private static List<String> differences(List<String> snippets) throws IOException {
    List<String> differences = new ArrayList<>();
    for (List<String> batch :
        snippets.stream().gather(Gatherers.windowFixed(SNIPPETS_PER_SCRIPT)).toList()) {
      String script =
          batch.stream()
              .map(snippet -> "record(pcall(function() " + snippet + " end))\n")
              .collect(Collectors.joining("", resource("harness.lua"), "return outcomes"));
      List<String> expected = askValkey(script);
      for (Tier tier : Tier.values()) {
        LuaTable outcomes = (LuaTable) tier.run(tier.newVm(() -> {}), script);
        for (int i = 0; i < batch.size(); i++) {
          String actual = outcomes.get(i + 1).toString();
          if (!actual.equals(expected.get(i))) {
            differences.add(
                "%n%s: %s%n  Valkey: %s%n  Mayfly: %s"
                    .formatted(tier, batch.get(i), expected.get(i), actual));
          }
        }
      }
    }
    return differences;
  }

  private static List<String> askValkey(String script) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), valkey.port())) {
      String request =
          "*3\r\n$4\r\nEVAL\r\n$" + script.length() + "\r\n" + script + "\r\n$1\r\n0\r\n";
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
      String header = in.readLine();
      assertThat(header).startsWith("*");
      List<String> outcomes = new ArrayList<>();
      while (outcomes.size() < Integer.parseInt(header.substring(1))) {
        StringBuilder outcome = new StringBuilder();
        for (int left = Integer.parseInt(in.readLine().substring(1)); left > 0; left--) {
          outcome.append((char) in.read());
        }
        in.readLine();
        outcomes.add(outcome.toString());
      }
      return outcomes;
    }
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = ValkeyDifferentialTest.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }
}
