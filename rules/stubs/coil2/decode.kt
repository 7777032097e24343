package coil.decode

class DecodeResult

fun interface Decoder {
    suspend fun decode(): DecodeResult?
}
