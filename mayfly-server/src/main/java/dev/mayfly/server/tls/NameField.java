package dev.mayfly.server.tls;

import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import javax.naming.NamingException;
import javax.naming.directory.Attribute;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;

/** The field of a client's certificate that names its ACL user. */
public enum NameField {
  CN,
  URI,
  OFF;

  /** The tag of a URI among a certificate's alternative names, in RFC 5280. */
  private static final Integer URI_TAG = 6;

  /** As Valkey spells it. */
  String word() {
    return this == OFF ? "off" : name();
  }

  /** The names to try, in order. A field that cannot be read names nobody. */
  List<String> namesIn(X509Certificate certificate) {
    try {
      return switch (this) {
        case CN -> commonName(certificate);
        case URI -> uris(certificate);
        case OFF -> List.of();
      };
    } catch (NamingException | CertificateParsingException _) {
      return List.of();
    }
  }

  /** Of several, only the first counts. */
  private static List<String> commonName(X509Certificate certificate) throws NamingException {
    for (Rdn part : new LdapName(certificate.getSubjectX500Principal().getName()).getRdns()) {
      Attribute name = part.toAttributes().get("CN");
      if (name != null) {
        return name.get() instanceof String text ? List.of(text) : List.of();
      }
    }
    return List.of();
  }

  private static List<String> uris(X509Certificate certificate) throws CertificateParsingException {
    Collection<List<?>> names =
        Objects.requireNonNullElse(certificate.getSubjectAlternativeNames(), List.of());
    return names.stream()
        .filter(name -> URI_TAG.equals(name.getFirst()))
        .map(name -> String.valueOf(name.get(1)))
        .toList();
  }
}
