package dev.mayfly.server.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * Reads certificates and private keys from PEM files, where other blocks and text may lie between.
 */
public final class Pem {
  private static final int MAX_FILE_BYTES = 4 << 20;
  private static final int DER_INTEGER = 0x02;
  private static final int DER_OCTET_STRING = 0x04;
  private static final int DER_SEQUENCE = 0x30;
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----([^-]*)-----END");
  private static final Pattern KEY =
      Pattern.compile("-----BEGIN (RSA |EC |ENCRYPTED |)PRIVATE KEY-----([^-]*)-----END");

  private Pem() {}

  public static List<X509Certificate> certificates(Path file)
      throws IOException, GeneralSecurityException {
    return atLeastOne(certificatesIn(file));
  }

  static List<X509Certificate> certificatesUnder(Path directory)
      throws IOException, GeneralSecurityException {
    List<X509Certificate> all = new ArrayList<>();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.addAll(certificatesIn(file));
      }
    }
    return atLeastOne(all);
  }

  /** Reads the key that belongs to {@code partner}, and refuses any other. */
  static PrivateKey privateKey(Path file, String passphrase, PublicKey partner)
      throws IOException, GeneralSecurityException {
    Matcher block = KEY.matcher(read(file));
    if (!block.find()) {
      throw new KeyException(
          "it has no PEM private key, or one with OpenSSL's old encryption, which `openssl pkcs8 -topk8` converts");
    }
    byte[] der = Base64.getMimeDecoder().decode(block.group(2));
    PKCS8EncodedKeySpec encoded =
        switch (block.group(1)) {
          case "" -> new PKCS8EncodedKeySpec(der);
          case "ENCRYPTED " -> decrypt(der, passphrase);
          default -> wrap(der, partner);
        };
    try {
      PrivateKey key = KeyFactory.getInstance(partner.getAlgorithm()).generatePrivate(encoded);
      if (arePair(key, partner)) {
        return key;
      }
    } catch (InvalidKeySpecException e) {
      throw new KeyException("it is damaged, or does not match the certificate", e);
    }
    throw new KeyException("it does not match the certificate");
  }

  private static List<X509Certificate> certificatesIn(Path file)
      throws IOException, CertificateException {
    List<X509Certificate> found = new ArrayList<>();
    CertificateFactory factory = CertificateFactory.getInstance("X.509");
    Matcher block = CERTIFICATE.matcher(read(file));
    while (block.find()) {
      found.add(
          (X509Certificate)
              factory.generateCertificate(
                  new ByteArrayInputStream(Base64.getMimeDecoder().decode(block.group(1)))));
    }
    return found;
  }

  private static List<X509Certificate> atLeastOne(List<X509Certificate> certificates)
      throws CertificateException {
    if (certificates.isEmpty()) {
      throw new CertificateException("it has no PEM certificate");
    }
    return certificates;
  }

  private static String read(Path file) throws IOException {
    try (InputStream input = Files.newInputStream(file)) {
      byte[] bytes = input.readNBytes(MAX_FILE_BYTES + 1);
      if (bytes.length > MAX_FILE_BYTES) {
        throw new IOException(file + " is larger than " + MAX_FILE_BYTES + " bytes");
      }
      return new String(bytes, ISO_8859_1);
    }
  }

  private static PKCS8EncodedKeySpec decrypt(byte[] der, String passphrase)
      throws IOException, KeyException {
    var encrypted = new EncryptedPrivateKeyInfo(der);
    try {
      return encrypted.getKeySpec(
          SecretKeyFactory.getInstance(encrypted.getAlgName())
              .generateSecret(new PBEKeySpec(passphrase.toCharArray())));
    } catch (GeneralSecurityException e) {
      throw new KeyException("the passphrase does not open it (" + e.getMessage() + ")", e);
    }
  }

  /**
   * Java reads only PKCS #8, which is {@code SEQUENCE {0, algorithm, OCTET STRING key}} around a
   * bare RSA or EC key. The algorithm is the first item of the public key's own sequence.
   */
  private static PKCS8EncodedKeySpec wrap(byte[] bareKey, PublicKey partner) {
    byte[] publicKey = partner.getEncoded();
    int algorithmAt = publicKey[1] >= 0 ? 2 : 2 + (publicKey[1] & 0x7f);
    int algorithmBytes = 2 + publicKey[algorithmAt + 1];
    var content = new ByteArrayOutputStream();
    content.writeBytes(item(DER_INTEGER, new byte[] {0}));
    content.write(publicKey, algorithmAt, algorithmBytes);
    content.writeBytes(item(DER_OCTET_STRING, bareKey));
    return new PKCS8EncodedKeySpec(item(DER_SEQUENCE, content.toByteArray()));
  }

  /** A length past 127 is written as its count of bytes, with the top bit set, and then those. */
  private static byte[] item(int tag, byte[] content) {
    var der = new ByteArrayOutputStream();
    der.write(tag);
    if (content.length > 0xff) {
      der.write(0x82);
      der.write(content.length >> 8);
    } else if (content.length > 0x7f) {
      der.write(0x81);
    }
    der.write(content.length);
    der.writeBytes(content);
    return der.toByteArray();
  }

  private static boolean arePair(PrivateKey key, PublicKey partner)
      throws GeneralSecurityException {
    if (key instanceof RSAKey secret && partner instanceof RSAKey open) {
      return secret.getModulus().equals(open.getModulus());
    }
    Signature signature =
        Signature.getInstance(
            key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : key.getAlgorithm());
    signature.initSign(key);
    signature.update((byte) 0);
    byte[] signed = signature.sign();
    signature.initVerify(partner);
    signature.update((byte) 0);
    return signature.verify(signed);
  }
}
