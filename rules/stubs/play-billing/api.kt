package com.android.billingclient.api

import android.app.Activity
import android.content.Context

abstract class BillingClient {
    val connectionState: Int
    val isReady: Boolean
    fun acknowledgePurchase(params: AcknowledgePurchaseParams, listener: AcknowledgePurchaseResponseListener): Unit
    fun consumeAsync(params: ConsumeParams, listener: ConsumeResponseListener): Unit
    fun endConnection(): Unit
    fun isFeatureSupported(feature: String): BillingResult
    fun launchBillingFlow(activity: Activity, params: BillingFlowParams): BillingResult
    fun queryPurchasesAsync(params: QueryPurchasesParams, listener: PurchasesResponseListener): Unit
    fun startConnection(listener: BillingClientStateListener): Unit

    class Builder {
        fun build(): BillingClient
        fun enableAutoServiceReconnection(): Builder
        fun enablePendingPurchases(params: PendingPurchasesParams = TODO()): Builder
        fun setListener(listener: PurchasesUpdatedListener): Builder
    }

    object BillingResponseCode {
        val BILLING_UNAVAILABLE: Int
        val DEVELOPER_ERROR: Int
        val ERROR: Int
        val FEATURE_NOT_SUPPORTED: Int
        val ITEM_ALREADY_OWNED: Int
        val ITEM_NOT_OWNED: Int
        val ITEM_UNAVAILABLE: Int
        val NETWORK_ERROR: Int
        val OK: Int
        val SERVICE_DISCONNECTED: Int
        val SERVICE_UNAVAILABLE: Int
        val USER_CANCELED: Int
    }

    object ProductType {
        val INAPP: String
        val SUBS: String
    }

    companion object {
        fun newBuilder(context: Context): Builder
    }
}

suspend fun BillingClient.acknowledgePurchase(params: AcknowledgePurchaseParams): BillingResult
suspend fun BillingClient.consumePurchase(params: ConsumeParams): ConsumeResult
suspend fun BillingClient.queryProductDetails(params: QueryProductDetailsParams): ProductDetailsResult
suspend fun BillingClient.queryPurchasesAsync(params: QueryPurchasesParams): PurchasesResult

data class ConsumeResult(val billingResult: BillingResult, val purchaseToken: String?)
data class ProductDetailsResult(val billingResult: BillingResult, val productDetailsList: List<ProductDetails>?)
data class PurchasesResult(val billingResult: BillingResult, val purchasesList: List<Purchase>)

interface BillingClientStateListener {
    fun onBillingServiceDisconnected(): Unit
    fun onBillingSetupFinished(billingResult: BillingResult): Unit
}

fun interface AcknowledgePurchaseResponseListener {
    fun onAcknowledgePurchaseResponse(billingResult: BillingResult): Unit
}

fun interface ConsumeResponseListener {
    fun onConsumeResponse(billingResult: BillingResult, purchaseToken: String): Unit
}

fun interface PurchasesResponseListener {
    fun onQueryPurchasesResponse(billingResult: BillingResult, purchases: MutableList<Purchase>): Unit
}

fun interface PurchasesUpdatedListener {
    fun onPurchasesUpdated(billingResult: BillingResult, purchases: MutableList<Purchase>?): Unit
}

class BillingResult {
    val debugMessage: String
    val responseCode: Int

    class Builder {
        fun build(): BillingResult
        fun setDebugMessage(debugMessage: String): Builder
        fun setResponseCode(responseCode: Int): Builder
    }

    companion object {
        fun newBuilder(): Builder
    }
}

class ProductDetails {
    val description: String
    val name: String
    val oneTimePurchaseOfferDetails: OneTimePurchaseOfferDetails?
    val productId: String
    val productType: String
    val subscriptionOfferDetails: List<SubscriptionOfferDetails>?
    val title: String

    class OneTimePurchaseOfferDetails {
        val formattedPrice: String
        val priceAmountMicros: Long
        val priceCurrencyCode: String
    }

    class SubscriptionOfferDetails {
        val basePlanId: String
        val offerToken: String
    }
}

class Purchase(val originalJson: String, val signature: String) {
    val isAcknowledged: Boolean
    val isAutoRenewing: Boolean
    val orderId: String?
    val products: List<String>
    val purchaseState: Int
    val purchaseTime: Long
    val purchaseToken: String

    object PurchaseState {
        val PENDING: Int
        val PURCHASED: Int
        val UNSPECIFIED_STATE: Int
    }
}

class AcknowledgePurchaseParams {
    class Builder {
        fun build(): AcknowledgePurchaseParams
        fun setPurchaseToken(purchaseToken: String): Builder
    }

    companion object {
        fun newBuilder(): Builder
    }
}

class BillingFlowParams {
    class Builder {
        fun build(): BillingFlowParams
        fun setObfuscatedAccountId(accountId: String): Builder
        fun setProductDetailsParamsList(params: List<ProductDetailsParams>): Builder
    }

    class ProductDetailsParams {
        class Builder {
            fun build(): ProductDetailsParams
            fun setOfferToken(offerToken: String): Builder
            fun setProductDetails(productDetails: ProductDetails): Builder
        }

        companion object {
            fun newBuilder(): Builder
        }
    }

    companion object {
        fun newBuilder(): Builder
    }
}

class ConsumeParams {
    class Builder {
        fun build(): ConsumeParams
        fun setPurchaseToken(purchaseToken: String): Builder
    }

    companion object {
        fun newBuilder(): Builder
    }
}

class PendingPurchasesParams {
    class Builder {
        fun build(): PendingPurchasesParams
        fun enableOneTimeProducts(): Builder
        fun enablePrepaidPlans(): Builder
    }

    companion object {
        fun newBuilder(): Builder
    }
}

class QueryProductDetailsParams {
    class Builder {
        fun build(): QueryProductDetailsParams
        fun setProductList(productList: List<Product>): Builder
    }

    class Product {
        class Builder {
            fun build(): Product
            fun setProductId(productId: String): Builder
            fun setProductType(productType: String): Builder
        }

        companion object {
            fun newBuilder(): Builder
        }
    }

    companion object {
        fun newBuilder(): Builder
    }
}

class QueryPurchasesParams {
    class Builder {
        fun build(): QueryPurchasesParams
        fun setProductType(productType: String): Builder
    }

    companion object {
        fun newBuilder(): Builder
    }
}
