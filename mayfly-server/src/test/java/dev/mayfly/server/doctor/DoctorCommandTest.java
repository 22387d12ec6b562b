package dev.mayfly.server.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.testkit.Peer;
import dev.mayfly.testkit.ServerProcess;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DoctorCommandTest {
  private static final String PASSWORD = "s3cr@t+/";

  @AutoClose ServerProcess valkey;
  @AutoClose RespClient client;
  private final Map<String, String> environment = new HashMap<>();
  private boolean atTerminal;
  private String address;
  private String url;

  private record Outcome(int status, String out, String err) {}

  @BeforeEach
  void start() {
    valkey =
        Peer.VALKEY.start(
            "--requirepass", PASSWORD, "--maxmemory", "1gb", "--maxmemory-policy", "allkeys-lru");
    client = RespClient.connect(valkey.port());
    client.text("AUTH", PASSWORD);
    address = "127.0.0.1:" + valkey.port();
    url = "redis://:s3cr%40t+%2F@" + address;
  }

  @Test
  void exitStatusTellsHealthyFromNot() {
    Keys.healthy(client, "product:", 200);
    assertThat(doctor(url).status()).isZero();
    assertThat(doctor(url).out()).contains("product:").endsWith("No findings.\n");
    client.text("SELECT", 2);
    Keys.immortal(client, "page:", 200);
    assertThat(doctor(url).status()).isEqualTo(1);
    assertThat(doctor(url + "/0").status()).isZero();
  }

  @Test
  void jsonIsAloneOnStandardOutputAndProgressOnlyAtATerminal() {
    Keys.immortal(client, "page:", 200);
    assertThat(doctor("--json", url).err()).isEmpty();
    atTerminal = true;
    Outcome outcome = doctor("--json", url);
    assertThat(outcome.err()).contains("] 100%").endsWith(" \r");
    JsonObject report = JsonParser.parseString(outcome.out()).getAsJsonObject();
    JsonObject prefix = report.getAsJsonArray("prefixes").get(0).getAsJsonObject();
    assertThat(prefix.get("keys_without_ttl").getAsLong()).isEqualTo(200);
  }

  @Test
  void aHostilePrefixStaysText() {
    Keys.immortal(client, Keys.HOSTILE, 200);
    assertThat(doctor(url).out())
        .matches("[ -~\n]*")
        .contains("\n" + Keys.HOSTILE_AS_TEXT + " ")
        .contains("rule \"<img src=x onerror=alert(1)>\\x1b[2J\\\"\\n\\\\\\xff:\" ttl 1h");
  }

  @Test
  void takesThePasswordFromTheEnvironmentAndAUserFromTheUrl() {
    client.text("ACL", "SETUSER", "reader", "on", ">pw", "~*", "+@read", "+info", "+select");
    assertThat(doctor("valkey://reader:pw@" + address).status()).isZero();
    environment.put("REDISCLI_AUTH", PASSWORD);
    assertThat(doctor(address).status()).isZero();
    environment.put("VALKEYCLI_AUTH", "pw");
    assertThat(doctor("valkey://reader:@" + address).status()).isZero();
  }

  @Test
  void eachFailureIsOneLineWithoutThePassword() {
    client.text("ACL", "SETUSER", "blind", "on", ">hunter2", "+ping");
    assertFails("it needs a password", address);
    assertFails("wrong user or password", "redis://:hunter2@" + address);
    assertFails("no permissions to run the 'info'", "redis://blind:hunter2@" + address);
    assertFails("must look like", "http://:hunter2@" + address);
    assertFails("must look like", "redis://:hunter2@127.0.0.1:99999");
    assertFails("%25", "redis://:hunter2%@" + address);
    assertFails("Unmatched argument", url, "redis://:hunter2/'x@" + address);
    assertFails("--samples must be", "--samples", "0", url);
    assertFails("no such file", "--cacert", "missing.pem", "rediss://" + address);
    valkey.process().destroyForcibly().onExit().join();
    assertFails("cannot examine " + address + ": Connection refused", url);
  }

  private void assertFails(String cause, String... arguments) {
    Outcome outcome = doctor(arguments);
    assertThat(outcome.err()).hasLineCount(1).contains(cause).doesNotContain("hunter2");
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.status()).isEqualTo(2);
  }

  private Outcome doctor(String... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        new DoctorCommand(new PrintWriter(out), new PrintWriter(err), atTerminal, environment)
            .execute(arguments);
    return new Outcome(status, out.toString(), err.toString());
  }
}
