package dev.mayfly.server.rdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.testkit.Peer;
import dev.mayfly.testkit.ServerProcess;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RdbFormatTest {
  private static final String[] DEBUG = {"--enable-debug-command", "yes"};

  @ParameterizedTest
  @CsvSource({
    "VALKEY, VALKEY, true, VALKEY080",
    "REDIS, VALKEY, true, VALKEY080",
    "VALKEY, REDIS, false, REDIS0011"
  })
  void aFileSurvivesTheWayFromOneServerToAnother(Peer from, Peer to, boolean timed, String header)
      throws IOException {
    try (var source = from.start();
        var target = to.start(DEBUG);
        var original = RespClient.connect(source.port());
        var copy = RespClient.connect(target.port())) {
      Dataset.fill(original);
      original.text("FUNCTION", "LOAD", Dataset.LIBRARY);
      if (timed) {
        Dataset.addFieldDeadlines(original);
      }
      copy.text("SAVE");
      Path file = target.folder().resolve("dump.rdb");
      transcribe(save(source), file);
      copy.text("DEBUG", "RELOAD", "NOSAVE");

      assertThat(Files.readString(file, ISO_8859_1)).startsWith(header);
      assertThat(Dataset.contents(copy)).isEqualTo(Dataset.contents(original));
      assertThat(copy.number("FCALL", "answer", 0)).isEqualTo(42);
    }
  }

  @ParameterizedTest
  @EnumSource
  void payloadsSurviveReadingAndWriting(Peer peer) throws IOException {
    try (var server = peer.start("--sanitize-dump-payload", "yes");
        var client = RespClient.connect(server.port())) {
      Dataset.fill(client);
      var before = Dataset.contents(client);
      for (Object key : client.list("KEYS", "*")) {
        byte[] payload = transcribe(Replies.bulk(client.call("DUMP", key)).bytes());
        long deadline = Math.max(0, client.number("PEXPIRETIME", key));
        client.text("RESTORE", key, deadline, payload, "REPLACE", "ABSTTL");
      }
      assertThat(Dataset.contents(client)).isEqualTo(before);

      client.text("FUNCTION", "LOAD", Dataset.LIBRARY);
      var sources = Payload.readFunctions(Replies.bulk(client.call("FUNCTION", "DUMP")).bytes());
      client.text("FUNCTION", "RESTORE", Payload.ofFunctions(sources), "FLUSH");
      assertThat(client.number("FCALL", "answer", 0)).isEqualTo(42);
    }
  }

  /** Encodings that only Redis 6 writes. The peer reads them too, and is the judge. */
  @ParameterizedTest
  @CsvSource({
    "0a 22 220000001b0000000600 000161 03f6 02fe80 03c0e803 04f0000080 05d000000080 ff",
    "0e01 11 110000000d0000000200 000161 030162 ff",
    "0d 11 110000000d0000000200 000161 030162 ff",
    "0c 13 130000000d0000000200 000161 0303312e35 ff",
    "0303 0161 03312e35 0162 fe 0163 ff"
  })
  void oldEncodingsMeanWhatTheyMeanToValkey(String hex) throws IOException {
    byte[] payload = framed(hex);
    try (var server = Peer.VALKEY.start();
        var client = RespClient.connect(server.port())) {
      client.text("RESTORE", "key", 0, payload);
      var expected = Dataset.contents(client);
      client.text("RESTORE", "key", 0, transcribe(payload), "REPLACE");
      assertThat(Dataset.contents(client)).isEqualTo(expected);
    }
  }

  @Test
  void streamsWithRedisOnlyStateKeepTheirEntriesPending() throws IOException {
    try (var server = Peer.REDIS.start();
        var client = RespClient.connect(server.port())) {
      String id = client.text("XADD", "s", "IDMP", "producer", "once", "*", "f", "v");
      client.text("XGROUP", "CREATE", "s", "g", 0);
      client.list("XREADGROUP", "GROUP", "g", "c", "STREAMS", "s", ">");
      client.number("XNACK", "s", "g", "FAIL", "IDS", 1, id);
      client.text("RESTORE", "t", 0, transcribe(Replies.bulk(client.call("DUMP", "s")).bytes()));

      assertThat(client.plain("XCLAIM", "t", "g", "d", 60_000, id, "JUSTID"))
          .isEqualTo(List.of(id));
      client.number("ARSET", "array", 0, "x");
      assertThatThrownBy(() -> read(save(server))).hasMessageContaining("type 28 of RDB version");
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyTruncationAndBitFlipIsReported(Peer peer) throws IOException {
    byte[] file;
    try (var server = peer.start();
        var client = RespClient.connect(server.port())) {
      client.text("SET", "string", "ab".repeat(30), "EX", 1000);
      client.number("RPUSH", "list", "a", 1000);
      client.number("SADD", "set", 1, 2);
      client.number("ZADD", "ranks", 1.5, "a");
      client.number("HSETEX", "hash", "EX", 1000, "FIELDS", 1, "f", "v");
      client.text("XADD", "stream", "1-1", "f", "v");
      client.text("XGROUP", "CREATE", "stream", "g", 0);
      client.list("XREADGROUP", "GROUP", "g", "c", "STREAMS", "stream", ">");
      file = save(server);
    }
    read(file);
    Random random = new Random(2);
    for (int i = 0; i < file.length; i++) {
      byte[] cut = Arrays.copyOf(file, i);
      assertThatThrownBy(() -> read(cut)).hasMessage("at offset %d: the data ends too early", i);
      byte[] flipped = file.clone();
      flipped[i] ^= (byte) (1 << random.nextInt(8));
      assertThatThrownBy(() -> read(flipped)).isInstanceOf(DamagedDataException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "00 807f000000 61, the data ends too early",
    "00 81ffffffffffffffff, a string of 18446744073709551615 bytes",
    "00 c3 02 807f000000 0061, 2 compressed bytes cannot hold",
    "00 c3 02 03 2005, a compressed string is invalid",
    "01 817fffffffffffffff 0161, the data ends too early",
    "05 01 0161 000000000000f87f, a score is not a number",
    "07 8145e25238df912c03, module type 'ReJSON-RL'",
    "10 0a 0a0000000100816102ff, a listpack lacks an element",
    "00 0161 00, more bytes follow"
  })
  void aBadPayloadNamesItsFault(String hex, String fault) {
    assertThatThrownBy(() -> transcribe(framed(hex))).hasMessageContaining(fault);
  }

  @Test
  void theChecksumHasThePublishedCheckValue() {
    byte[] digits = "123456789".getBytes(ISO_8859_1);
    assertThat(Crc64.update(0, digits, 0, 9)).isEqualTo(0xE9C6D914C4B8D9CAL);
  }

  @Test
  void theChecksumOfAWholeIsThatOfItsBytesInTurn() {
    byte[] bytes = new byte[300];
    new Random(6).nextBytes(bytes);
    long inTurn = 77;
    for (int length = 0; length < bytes.length - 3; length++) {
      assertThat(Crc64.update(77, bytes, 3, length)).isEqualTo(inTurn);
      inTurn = Crc64.update(inTurn, bytes, 3 + length, 1);
    }
  }

  @Test
  void compressionResumesAfterARunOfNoise() {
    Compressor compressor = new Compressor();
    Random random = new Random(7);
    byte[] string = new byte[100];
    for (int i = 0; i < 1000; i++) {
      random.nextBytes(string);
      assertThat(compressor.compress(string, 0, string.length)).isNegative();
    }
    Arrays.fill(string, (byte) 'x');
    int compressed = 0;
    for (int i = 0; i < 100; i++) {
      compressed += compressor.compress(string, 0, string.length) > 0 ? 1 : 0;
    }
    assertThat(compressed).isBetween(80, 100);
  }

  private static byte[] save(ServerProcess server) throws IOException {
    try (var client = RespClient.connect(server.port())) {
      client.text("SAVE");
    }
    return Files.readAllBytes(server.folder().resolve("dump.rdb"));
  }

  private static void read(byte[] file) throws IOException {
    read(file, new RecordWriter(new RdbOutput((_, _, _) -> {}, 64)));
  }

  private static void read(byte[] file, RecordWriter writer) throws IOException {
    RdbInput in = new RdbInput(new ByteArrayInputStream(file), file.length);
    RdbReader.read(in, new Transcriber(writer));
    in.requireEnd();
  }

  private static void transcribe(byte[] original, Path copy) throws IOException {
    var records = new ByteArrayOutputStream();
    var out = new RdbOutput(records::write, 1000);
    out.compressWith(new Compressor());
    var writer = new RecordWriter(out);
    read(original, writer);
    out.flush();
    try (var channel = FileChannel.open(copy, WRITE, TRUNCATE_EXISTING)) {
      var file = new RdbFileWriter(channel);
      file.append(records.toByteArray(), 0, records.size());
      file.finish(writer.version());
    }
  }

  private static byte[] transcribe(byte[] payload) {
    assertThat(Payload.isIntact(payload)).isTrue();
    return Payload.of(
        true,
        writer -> {
          var transcriber = new Transcriber(writer);
          try {
            Payload.readValue(payload, transcriber);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          transcriber.endKey();
        });
  }

  private static byte[] framed(String hex) {
    byte[] payload = HexFormat.of().parseHex(hex.replace(" ", "") + "0900" + "00".repeat(8));
    int checked = payload.length - 8;
    LittleEndian.putLong(payload, checked, Crc64.update(0, payload, 0, checked));
    return payload;
  }
}
