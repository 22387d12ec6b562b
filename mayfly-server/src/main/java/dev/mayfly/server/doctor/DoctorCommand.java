package dev.mayfly.server.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.mayfly.server.client.ErrorReply;
import dev.mayfly.server.client.ReplyException;
import dev.mayfly.server.tls.Credentials;
import java.io.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyException;
import java.security.cert.CertificateException;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code mayfly doctor}: its arguments, its output and its exit status. */
@Command(
    name = "mayfly doctor",
    description = "Examines a Valkey, Redis or Mayfly server, and changes nothing.",
    sortOptions = false,
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {"0:No findings", "1:Findings", "2:The server could not be examined"})
public final class DoctorCommand implements Callable<Integer> {
  private static final int HEALTHY = 0;
  private static final int FINDINGS = 1;
  private static final int FAILED = 2;
  private static final int MAX_SAMPLES = 1_000_000;

  @Parameters(
      arity = "0..1",
      paramLabel = "URL",
      description = {
        "redis://[[user]:password@]host[:port][/database], or rediss:// for TLS."
            + " Default: ${DEFAULT-VALUE}.",
        "The password may be in VALKEYCLI_AUTH or REDISCLI_AUTH instead."
      })
  String address = "redis://127.0.0.1:6379";

  @Option(names = "--json", description = "Print the report as JSON.")
  boolean json;

  @Option(
      names = "--samples",
      paramLabel = "N",
      description = "Read about this many keys at most. Default: ${DEFAULT-VALUE}.")
  int samples = 100_000;

  @Option(names = "--cacert", paramLabel = "FILE", description = "Trust these PEM certificates.")
  @Nullable Path authorities;

  @Option(names = "--cert", paramLabel = "FILE", description = "Show this PEM certificate.")
  @Nullable Path certificate;

  @Option(names = "--key", paramLabel = "FILE", description = "Its key, if that is a file apart.")
  @Nullable Path key;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Print this help.")
  boolean help;

  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean atTerminal;
  private final Map<String, String> environment;

  DoctorCommand(
      PrintWriter out, PrintWriter err, boolean atTerminal, Map<String, String> environment) {
    this.out = out;
    this.err = err;
    this.atTerminal = atTerminal;
    this.environment = environment;
  }

  /** Runs with the words after "doctor", and returns the exit status. */
  public static int run(String... arguments) {
    var out = new PrintWriter(System.out, true, UTF_8);
    var err = new PrintWriter(System.err, true, UTF_8);
    boolean atTerminal = Stream.ofNullable(System.console()).anyMatch(Console::isTerminal);
    return new DoctorCommand(out, err, atTerminal, System.getenv()).execute(arguments);
  }

  int execute(String... arguments) {
    return new CommandLine(this)
        .setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((e, _) -> fail(withoutPasswords(e.getMessage())))
        .setExecutionExceptionHandler((e, _, _) -> fail(e.getMessage()))
        .execute(arguments);
  }

  @Override
  public Integer call() {
    if (samples < 1 || samples > MAX_SAMPLES) {
      return fail("--samples must be from 1 to " + MAX_SAMPLES);
    }
    ServerUrl url = ServerUrl.parse(address);
    Report report;
    try {
      report = examine(url);
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      return fail("cannot examine " + url + ": " + explain(e, url));
    }
    if (json) {
      out.println(Report.JSON.newBuilder().setPrettyPrinting().create().toJson(report));
    } else {
      new TextReport(report, out).print(url.toString());
    }
    return report.findings().isEmpty() ? HEALTHY : FINDINGS;
  }

  private Report examine(ServerUrl url) throws IOException, GeneralSecurityException {
    if ((authorities != null || certificate != null) && !url.tls()) {
      throw new IllegalArgumentException("--cacert and --cert need a rediss:// address");
    }
    if (key != null && certificate == null) {
      throw new IllegalArgumentException("--key needs --cert");
    }
    Credentials own =
        certificate == null
            ? null
            : Credentials.read(certificate, requireNonNullElse(key, certificate));
    try (Endpoint server = Dialer.dial(url, authorities, own);
        var progress = new ProgressBar(atTerminal ? err : new PrintWriter(Writer.nullWriter()))) {
      logIn(server, url);
      return new Doctor(server, samples, Doctor::sleep)
          .examine(number -> url.database() == null || number.equals(url.database()), progress);
    }
  }

  private void logIn(Endpoint server, ServerUrl url) {
    String password = url.password();
    if (password == null) {
      password = environment.getOrDefault("VALKEYCLI_AUTH", environment.get("REDISCLI_AUTH"));
    }
    if (password == null) {
      return;
    }
    String user = url.user();
    Object reply =
        user == null ? server.call("AUTH", password) : server.call("AUTH", user, password);
    if (reply instanceof ErrorReply error) {
      // A server without AUTH quotes the arguments back.
      boolean quotes = error.message().startsWith("ERR unknown command");
      throw new ReplyException(quotes ? "it has no AUTH command" : error.message());
    }
  }

  private static String explain(Throwable failure, ServerUrl url) {
    String message = String.valueOf(failure.getMessage());
    return switch (failure) {
      case UncheckedIOException wrapper when wrapper.getCause() != null ->
          explain(wrapper.getCause(), url);
      case UnknownHostException _ -> "no such host";
      case SocketTimeoutException _ -> "it does not answer";
      case SSLException _ when message.contains("PKIX path building") ->
          "its certificate is not trusted (see --cacert)";
      case SSLException _ when message.matches(".*(certificate_required|bad_certificate).*") ->
          "it needs a client certificate that it trusts (see --cert)";
      // Under TLS 1.3 the server's refusal can arrive as no more than a closed connection.
      case SocketException _ when url.tls() && message.matches("Broken pipe|Connection reset.*") ->
          "it closed the connection, and may need a client certificate (see --cert)";
      case KeyException _ -> "the key cannot be used: " + message;
      case CertificateException _ -> "a certificate file cannot be used: " + message;
      case NoSuchFileException _ -> "no such file: " + message;
      case ReplyException _ when message.startsWith("NOAUTH") ->
          "it needs a password (redis://:password@host, or VALKEYCLI_AUTH)";
      case ReplyException _ when message.startsWith("WRONGPASS") -> "wrong user or password";
      default -> message;
    };
  }

  private static String withoutPasswords(@Nullable String message) {
    return String.valueOf(message).replaceAll("[^\\s']\\S*@", "...@");
  }

  private int fail(@Nullable String message) {
    err.println("mayfly doctor: " + Printable.of(String.valueOf(message)));
    return FAILED;
  }
}
