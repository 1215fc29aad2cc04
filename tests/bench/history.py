"""Releases of real C libraries, which the checker's benchmark fetches from conda-forge."""

import shutil
from typing import NamedTuple

from support.host import CACHE, Missing, output_of


class Library(NamedTuple):
    name: str
    #: The packages that hold its headers and its shared library.
    packages: str
    header: str
    binary: str
    #: Each release is compared with the next.
    versions: str
    defines: tuple[str, ...] = ()


#: The checker's rules were written with these in view.
STUDIED = [
    Library("c-ares", "c-ares", "ares.h", "libcares.so", "1.18.1 1.28.1 1.34.5"),
    Library("curl", "libcurl", "curl/curl.h", "libcurl.so", "7.88.1 8.8.0 8.14.1"),
    Library("expat", "expat", "expat.h", "libexpat.so", "2.2.10 2.4.9"),
    Library("libffi", "libffi", "ffi.h", "libffi.so", "3.2.1 3.3 3.4.2"),
    Library("libgit2", "libgit2", "git2.h", "libgit2.so", "1.5.1 1.7.1 1.7.2"),
    Library("libpng", "libpng", "png.h", "libpng16.so", "1.6.37 1.6.47"),
    Library("libtiff", "libtiff", "tiffio.h", "libtiff.so", "4.4.0 4.5.0 4.7.0"),
    Library("libuv", "libuv", "uv.h", "libuv.so", "1.40.0 1.44.2 1.50.0"),
    Library("nghttp2", "libnghttp2", "nghttp2/nghttp2.h", "libnghttp2.so", "1.52.0 1.64.0"),
    Library("OpenSSL", "openssl", "openssl/ssl.h", "libssl.so", "1.1.1w 3.0.13 3.5.0"),
    Library("SQLite", "libsqlite", "sqlite3.h", "libsqlite3.so", "3.40.0 3.46.1"),
    Library("xz", "xz", "lzma.h", "liblzma.so", "5.0.5 5.2.6"),
    Library("zlib", "zlib libzlib", "zlib.h", "libz.so", "1.2.11 1.3.1"),
    Library("zstd", "zstd", "zstd.h", "libzstd.so", "1.4.8 1.5.7"),
]
#: These were chosen after the rules were written. docs/performance.md gives their first result.
HELD_OUT = [
    Library("Jansson", "jansson", "jansson.h", "libjansson.so", "2.7 2.14"),
    Library("libarchive", "libarchive", "archive.h", "libarchive.so", "3.5.2 3.7.7"),
    Library("libevent", "libevent", "event.h", "libevent.so", "2.1.10 2.1.12"),
    Library("libsodium", "libsodium", "sodium.h", "libsodium.so", "1.0.18 1.0.20"),
    Library("libwebp", "libwebp-base", "webp/encode.h", "libwebp.so", "1.1.0 1.5.0"),
    Library("LZ4", "lz4-c", "lz4.h", "liblz4.so", "1.9.2 1.10.0"),
    Library(
        "PCRE2", "pcre2", "pcre2.h", "libpcre2-8.so", "10.36 10.44", ("-DPCRE2_CODE_UNIT_WIDTH=8",)
    ),
]

_ARES_SAVES_OPTIONS = """
#include <ares.h>
#include <string.h>
int main(void) {
    struct { struct ares_options options; char after[64]; } saved, before;
    ares_channel channel;
    int mask;
    memset(&saved, 0x55, sizeof saved);
    before = saved;
    if (ares_init(&channel) || ares_save_options(channel, &saved.options, &mask))
        return 2;
    return memcmp(saved.after, before.after, sizeof saved.after) != 0;
}"""
_SSL_STATE_AFTER_HELLO = """
#include <openssl/ssl.h>
int main(void) {
    SSL *ssl = SSL_new(SSL_CTX_new(TLS_client_method()));
    SSL_set_bio(ssl, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    SSL_connect(ssl);
    return SSL_get_state(ssl) != TLS_ST_CW_CLNT_HELLO;
}"""
_UV_READS_ITS_USER = """
#include <unistd.h>
#include <uv.h>
int main(void) {
    uv_passwd_t user;
    return uv_os_get_passwd(&user) || user.uid != geteuid();
}"""
_LZ4_STREAMS = """
#include <lz4.h>
#include <string.h>
int main(void) {
    LZ4_stream_t out;
    LZ4_streamDecode_t in;
    char text[] = "again and again and again", packed[99], back[99];
    LZ4_initStream(&out, sizeof out);
    LZ4_setStreamDecode(&in, NULL, 0);
    int size = LZ4_compress_fast_continue(&out, text, packed, sizeof text, sizeof packed, 1);
    return LZ4_decompress_safe_continue(&in, packed, back, size, sizeof back) != sizeof text ||
           strcmp(back, text);
}"""
_SODIUM_SEALS_AND_OPENS = """
#include <sodium.h>
#include <string.h>
int main(void) {
    unsigned char key[crypto_secretbox_KEYBYTES] = {1}, nonce[crypto_secretbox_NONCEBYTES] = {2};
    unsigned char text[] = "hello", sealed[sizeof text + crypto_secretbox_MACBYTES];
    unsigned char opened[sizeof text];
    return sodium_init() || crypto_secretbox_easy(sealed, text, sizeof text, nonce, key) ||
           crypto_secretbox_open_easy(opened, sealed, sizeof sealed, nonce, key) ||
           memcmp(opened, text, sizeof text) ||
           crypto_generichash_statebytes() != sizeof(crypto_generichash_state) ||
           crypto_hash_sha512_statebytes() != sizeof(crypto_hash_sha512_state);
}"""
#: Where the checker and the soname disagree, a program decides. It is built against the old
#: release, and exits 0 if it works. Each comes with its libraries.
CLIENTS = {
    ("c-ares", "1.18.1"): (_ARES_SAVES_OPTIONS, "-lcares"),
    ("c-ares", "1.28.1"): (_ARES_SAVES_OPTIONS, "-lcares"),
    ("libsodium", "1.0.18"): (_SODIUM_SEALS_AND_OPENS, "-lsodium"),
    ("libuv", "1.40.0"): (_UV_READS_ITS_USER, "-luv"),
    ("LZ4", "1.9.2"): (_LZ4_STREAMS, "-llz4"),
    ("OpenSSL", "3.0.13"): (_SSL_STATE_AFTER_HELLO, "-lssl -lcrypto"),
}


def fetch(library, version):
    """The folder with a release's include/ and lib/. It is kept for the next run."""
    prefix = CACHE / "history" / f"{library.name}-{version}"
    if not (prefix / "lib" / library.binary).exists():
        conda = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
        if conda is None:
            raise Missing("the releases need micromamba, mamba or conda on PATH")
        options = ["--quiet", "--yes", "--no-deps", "--prefix", prefix, "--channel", "conda-forge"]
        output_of(conda, "create", *options, *(f"{p}=={version}" for p in library.packages.split()))
    return prefix
