// SPDX-License-Identifier: BSD-3-Clause
package rtsstats;

/** How to open a source: {@code new Options().osFields(true)}. */
public final class Options {
    boolean osFields;
    String runtime;
    String ghcLayout;
    String recorder;

    /** The defaults. */
    public Options() {}

    /** Also fill the operating system's fields, which costs system calls at each read. */
    public Options osFields(boolean wanted) {
        osFields = wanted;
        return this;
    }

    /** Where a process has several: a word such as "ghc" or "native". */
    public Options runtime(String word) {
        runtime = word;
        return this;
    }

    /** The layout for a GHC whose version is not known, such as "9.6". */
    public Options ghcLayout(String name) {
        ghcLayout = name;
        return this;
    }

    /** The name of the recorder to read. */
    public Options recorder(String name) {
        recorder = name;
        return this;
    }
}
