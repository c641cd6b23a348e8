# R8 applies these to any app that depends on this library.

# Lite messages find their fields by name at run time.
-keepclassmembers class * extends com.google.protobuf.GeneratedMessageLite { <fields>; }

# R8 turns these enums into ints, and then writes class files that fail verification.
-keep,allowobfuscation enum io.grpc.okhttp.internal.*

# gRPC looks for JNDI before it uses it, and Android has none.
-dontwarn javax.naming.**
