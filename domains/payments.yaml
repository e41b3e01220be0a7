# An online shop screens a card payment for fraud.
subject: the payment
facts: |
  fact cardholder: person
  fact transaction: code "TX-########"
questions: |
  noul held "Is the payment held for review?"
      yes
      no
  choice decision "What should the payment system do?"
      block "Block the payment"
      review "Queue it for an analyst"
      call "Confirm it with the customer first"
      allow "Let it through"
  score fraud_risk "How high is the risk of fraud?"
      levels "low", "medium", "high", "severe"
      "severe"
      "high"
      "medium"
      "low"
topics:
  card:
    facts: |
      fact card_stolen: bool says "the card is reported stolen"
      fact failed_attempts: int 0..9 called "the number of failed attempts"
      fact card_added_days: int 0..120 says "the card was added {} [day|days] ago"
      fact accounts_on_card: int 1..9 says "the card is used by {} [account|accounts]"
      fact card_type: one of "credit", "prepaid" called "the card type"
      fact bank_authenticated: bool says "the payment was authenticated by the bank"
      fact wallet_payment: bool says "the payment is from a phone wallet"
    bars: card_stolen
    concerns: |
      failed_attempts > {1..6}
      accounts_on_card > {2..6}
      card_type = "prepaid"
    minor: |
      card_added_days < {1, 2, 3, 7, 14, 30}
    merits: |
      bank_authenticated
      wallet_payment
    related: failed_attempts, card_type, card_added_days
  order value:
    facts: |
      fact restricted_goods: bool says "the order has restricted goods" else "the order has no restricted goods"
      fact amount: decimal 5.00..5000.00 called "the amount" unit "${}"
      fact verification: one of "email", "phone", "passport" says "the customer was verified by {}"
      fact gift_cards: list 0..4
          value: int 25..400 step 25 unit "${}"
      assume gift_card_total <= amount
      fact identical_items: int 1..20 says "the order has {} identical [item|items]"
      fact basket: one of "books", "groceries", "electronics", "jewellery" called "the basket's category"
      fact business_account: bool says "the customer has a business account"
      fact repeat_order: bool says "the order is a repeat of an earlier one"
      let spending_cap = table by verification
          | "email"    | {250, 500}   |
          | "phone"    | {1000, 1500} |
          | "passport" | {3000, 4000} |
          called "the spending cap"
      let gift_card_total = sum(g.value for g in gift_cards) called "the gift card total"
    bars: restricted_goods
    concerns: |
      amount > spending_cap
      gift_card_total > {100, 200, 250, 500, 750, 1000}
    minor: |
      identical_items > {2, 3, 4, 5, 8, 10}
      basket in ("electronics", "jewellery")
    merits: |
      business_account
      repeat_order
    related: amount, identical_items, basket
  location:
    facts: |
      fact sanctioned_region: bool says "the buyer is in a sanctioned region"
      fact billing_country, shipping_country: one of "Canada", "France", "Japan"
      fact km_from_home: int 0..4000 step 50 says "the buyer is {} from home" unit "{} km"
      fact countries_today: int 1..6 says "the card was used in {} [country|countries] today"
      fact address_changes: int 0..7 called "the number of address changes"
      fact travel_notice: bool says "the customer has a travel notice"
      fact known_address: bool says "the shipping address is known"
    bars: sanctioned_region
    concerns: |
      countries_today > {2..4}
      address_changes > {1..5}
    minor: |
      billing_country != shipping_country
      km_from_home > {200, 500, 1000, 1500, 2000, 3000}
    merits: |
      travel_notice excuses billing_country, km_from_home, countries_today
      known_address excuses billing_country, km_from_home
    related: address_changes, billing_country, km_from_home
  device:
    facts: |
      fact device_blocklisted: bool says "the device is blocklisted"
      fact bot_score: int 0..100 called "the bot score"
      fact cards_on_device: int 1..12 says "the device has used {} [card|cards]"
      fact checkout_seconds: int 2..180 says "checkout took {} seconds"
      fact proxy: bool says "the buyer is behind a proxy"
      fact passkey: bool says "the buyer signed in with a passkey" else "the buyer did not sign in with a passkey"
      fact device_known_months: int 0..36 says "the device has been known for {} [month|months]"
    bars: device_blocklisted
    concerns: |
      bot_score > {40..90 step 10}
      cards_on_device > {2, 3, 4, 5, 6, 8}
      checkout_seconds < {5, 10, 15, 20, 30, 45}
      proxy
    merits: |
      passkey
      device_known_months >= {6, 12, 18}
    related: bot_score, checkout_seconds, proxy
  activity:
    facts: |
      fact card_testing: bool says "there is an alert for card testing"
      fact orders_today: int 1..20 says "the customer has placed {} [order|orders] today"
      fact spend_this_week: int 0..12000 step 100 called "this week's spend" unit "${}"
      fact minutes_since_last_order: int 1..180 says "the last order was {} [minute|minutes] ago"
      fact ordered_at: time 00:00..23:55 step 5 called "the time of the order"
      fact sale_day: bool says "the order is on a sale day"
      fact reseller: bool says "the customer is an approved reseller"
    bars: card_testing
    concerns: |
      orders_today > {3, 4, 5, 6, 8, 10}
      spend_this_week > {2000, 3000, 4000, 5000, 7500, 10000}
      minutes_since_last_order < {2, 5, 10, 15, 30, 60}
    minor: |
      ordered_at < {04:00, 05:00, 06:00}
    merits: |
      sale_day
      reseller
    related: orders_today, spend_this_week, minutes_since_last_order
  account history:
    facts: |
      fact confirmed_fraud: bool says "the account has a confirmed fraud"
      fact chargebacks: int 0..6 says "the account has {} [chargeback|chargebacks]"
      fact hours_since_password_reset: int 0..200 says "the password was reset {} [hour|hours] ago"
      fact lost_parcel_claims: int 0..8 called "the number of lost-parcel claims"
      fact disposable_email: bool says "the email address is disposable"
      fact good_orders: int 0..80 says "the customer has completed {} good [order|orders]"
      fact allowlisted: bool says "the account is allowlisted"
    bars: confirmed_fraud
    concerns: |
      chargebacks > {1..4}
      hours_since_password_reset < {2, 6, 12, 24, 48, 72}
      lost_parcel_claims > {1..5}
      disposable_email
    merits: |
      good_orders >= {20, 25, 40, 50}
      allowlisted
    related: chargebacks, lost_parcel_claims
