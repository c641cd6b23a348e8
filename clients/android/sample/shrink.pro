# The sample's entry point. Everything else that must be kept is in the libraries' own rules.
-keep class io.tienlen.sample.PlayerKt { public static void main(java.lang.String[]); }
