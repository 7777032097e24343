package androidx.activity.result.contract

import android.content.Context
import android.content.Intent
import android.graphics.Bitmap
import android.net.Uri
import androidx.activity.result.ActivityResult
import androidx.activity.result.IntentSenderRequest
import androidx.activity.result.PickVisualMediaRequest

abstract class ActivityResultContract<I, O> {
    abstract fun createIntent(context: Context, input: I): Intent
    abstract fun parseResult(resultCode: Int, intent: Intent?): O
}

object ActivityResultContracts {
    open class CaptureVideo : ActivityResultContract<Uri, Boolean>
    open class CreateDocument(mimeType: String = TODO()) : ActivityResultContract<String, Uri?>
    open class GetContent : ActivityResultContract<String, Uri?>
    open class GetMultipleContents : ActivityResultContract<String, List<Uri>>
    open class OpenDocument : ActivityResultContract<Array<String>, Uri?>
    open class OpenDocumentTree : ActivityResultContract<Uri?, Uri?>
    open class OpenMultipleDocuments : ActivityResultContract<Array<String>, List<Uri>>
    class PickContact : ActivityResultContract<Void?, Uri?>
    open class PickMultipleVisualMedia(
        maxItems: Int = TODO(),
    ) : ActivityResultContract<PickVisualMediaRequest, List<Uri>>
    class RequestMultiplePermissions : ActivityResultContract<Array<String>, Map<String, Boolean>>
    class RequestPermission : ActivityResultContract<String, Boolean>
    class StartActivityForResult : ActivityResultContract<Intent, ActivityResult>
    class StartIntentSenderForResult : ActivityResultContract<IntentSenderRequest, ActivityResult>
    open class TakePicture : ActivityResultContract<Uri, Boolean>
    open class TakePicturePreview : ActivityResultContract<Void?, Bitmap?>

    open class PickVisualMedia : ActivityResultContract<PickVisualMediaRequest, Uri?> {
        sealed interface VisualMediaType
        object ImageAndVideo : VisualMediaType
        object ImageOnly : VisualMediaType
        object VideoOnly : VisualMediaType
    }
}
