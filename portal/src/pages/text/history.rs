//! The texts about a webhook's history, an event's outcomes and what was missed.

texts! {
    []

    // A webhook's history
    title: "History", "Verlauf";
    by: "by {}", "von {}";
    a_link: "someone with a link", "jemandem mit einem Link";
    a_link_or_key: "someone with a link or key", "jemandem mit einem Link oder Schlüssel";
    automatic: "automatically", "automatisch";
    no_changes: "No changes are on record", "Es sind keine Änderungen verzeichnet";
    created: "Created", "Angelegt";
    updated: "Changed", "Geändert";
    paused: "Paused", "Pausiert";
    resumed: "Resumed", "Fortgesetzt";
    rotated: "Secret rotated", "Secret erneuert";
    revealed: "Secret shown", "Secret angezeigt";
    recovered: "Recovered", "Nachgeholt";
    replayed: "Replayed", "Noch einmal gesendet";
    cancelled: "Deliveries cancelled", "Zustellungen abgebrochen";
    deleted: "Deleted", "Gelöscht";
    became: "changed to", "geändert in";
    changed: "changed", "geändert";
    added: "added", "hinzugefügt";
    removed: "removed", "entfernt";
    turned_on: "turned on", "eingeschaltet";
    turned_off: "turned off", "ausgeschaltet";
    header_added: "{} was added.", "{} wurde hinzugefügt.";
    header_removed: "{} was removed.", "{} wurde entfernt.";
    header_replaced: "{} got a new value.", "{} hat einen neuen Wert.";
    header_changed: "{} was changed.", "{} wurde geändert.";
    ready_template: "the ready one “{}”", "die fertige „{}“";
    no_template: "removed, so the usual body is sent", "entfernt; es gilt der übliche Inhalt";
    show_template: "Show the template", "Vorlage anzeigen";
    before: "Before", "Vorher";
    after: "After", "Nachher";
    nothing: "none", "leer";
    yes: "yes", "ja";
    no: "no", "nein";
    max_in_flight: "Requests at a time", "Gleichzeitige Anfragen";
    queued: "Deliveries queued", "Eingereihte Zustellungen";
    include_skipped: "With skipped events", "Mit ausgelassenen Ereignissen";

    // An event's outcomes
    find_event: "Find an event", "Ereignis suchen";
    find: "Find", "Suchen";
    find_help: "Paste a whole event or delivery ID to see what became of it at every webhook.",
        "Fügen Sie eine vollständige Ereignis- oder Zustellungs-ID ein, um zu sehen, was bei jedem Webhook daraus wurde.";
    outcomes: "What became of this event", "Was aus diesem Ereignis wurde";
    unknown: "No stored event or delivery has this ID", "Kein gespeichertes Ereignis und keine Zustellung hat diese ID";
    unknown_help: "Check that it is whole, with its capitals. Otherwise the event never happened in this account, is too old to be kept, or is from a time without webhooks.",
        "Prüfen Sie, ob sie vollständig und genau so geschrieben ist. Sonst gab es das Ereignis in diesem Konto nie, es wird nicht mehr aufbewahrt oder es stammt aus einer Zeit ohne Webhooks.";
    deleted_webhook: "A deleted webhook", "Ein gelöschter Webhook";
    show_delivery: "Show the delivery", "Zustellung anzeigen";
    was_skipped: "Skipped", "Ausgelassen";
    not_subscribed: "Not subscribed", "Nicht abonniert";
    filtered: "Filtered out", "Herausgefiltert";
    created_later: "Created later", "Später angelegt";
    discarded: "Discarded", "Verworfen";
    why_succeeded: "The receiver accepted it.", "Der Empfänger hat es angenommen.";
    why_pending: "It is on its way.", "Es ist unterwegs.";
    why_retrying: "It has not arrived, and will be tried again.", "Es ist nicht angekommen und wird erneut versucht.";
    why_behind: "It waits for an earlier event about the same thing, which has not arrived.", "Es wartet auf ein früheres Ereignis zur selben Sache, das noch nicht angekommen ist.";
    why_held: "It waits, as the receiver has asked.", "Es wartet, wie es der Empfänger verlangt hat.";
    why_resent: "The receiver accepted it, and it was resent after that.", "Der Empfänger hat es angenommen; danach wurde es erneut gesendet.";
    show_earlier: "Show the earlier one", "Das frühere anzeigen";
    url_now: "The webhook’s URL is now", "Die URL des Webhooks ist jetzt";
    why_failed: "It is not tried again unless you resend or recover it.", "Es wird nur wiederholt, wenn Sie es erneut senden oder nachholen.";
    why_cancelled: "It was cancelled, and is not tried again unless you resend it.", "Es wurde abgebrochen und wird nur wiederholt, wenn Sie es erneut senden.";
    why_skipped: "The webhook was paused at the time.", "Der Webhook war zu der Zeit pausiert.";
    why_not_subscribed: "The webhook did not subscribe to its type at the time.", "Der Webhook hatte diesen Typ zu der Zeit nicht abonniert.";
    why_filtered: "Its data did not match the webhook’s filter at the time.", "Seine Daten passten nicht zum damaligen Filter des Webhooks.";
    why_created_later: "The webhook did not exist yet.", "Den Webhook gab es noch nicht.";
    why_discarded: "The sender has withdrawn it.", "Der Absender hat es zurückgezogen.";

    // What has not arrived yet
    failed_one: "One delivery has failed, and can be recovered.", "Eine Zustellung ist fehlgeschlagen und lässt sich nachholen.";
    failed_many: "{} deliveries have failed, and can be recovered.", "{} Zustellungen sind fehlgeschlagen und lassen sich nachholen.";
    retrying_one: "One delivery is failing and being retried.", "Eine Zustellung schlägt fehl und wird wiederholt.";
    retrying_many: "{} deliveries are failing and being retried.", "{} Zustellungen schlagen fehl und werden wiederholt.";
    skipped_one: "One event was skipped in a pause, and can be recovered.", "Ein Ereignis wurde in einer Pause ausgelassen und lässt sich nachholen.";
    skipped_many: "{} events were skipped in a pause, and can be recovered.", "{} Ereignisse wurden in einer Pause ausgelassen und lassen sich nachholen.";
    blocked_one: "One delivery waits behind one that keeps failing.", "Eine Zustellung wartet hinter einer, die immer wieder fehlschlägt.";
    blocked_many: "{} deliveries wait behind one that keeps failing.", "{} Zustellungen warten hinter einer, die immer wieder fehlschlägt.";
    show_blocker: "Show that one", "Diese anzeigen";
    held_none: "Nothing is sent until {}, as the receiver asked with Retry-After.", "Bis {} wird nichts gesendet, wie es der Empfänger mit Retry-After verlangt hat.";
    held_one: "One delivery waits until {}, as the receiver asked with Retry-After.", "Eine Zustellung wartet bis {}, wie es der Empfänger mit Retry-After verlangt hat.";
    held_many: "{} deliveries wait until {}, as the receiver asked with Retry-After.", "{} Zustellungen warten bis {}, wie es der Empfänger mit Retry-After verlangt hat.";

    // What was missed
    missed_one: "One event was missed, on {}", "Ein Ereignis wurde verpasst, am {}";
    missed_many: "{} events were missed since {}", "{} Ereignisse wurden verpasst, seit dem {}";
    waiting: "Waiting for a retry", "Warten auf Wiederholung";
    skipped: "Skipped in a pause", "In einer Pause ausgelassen";
    recover_title: "Recover missed events", "Verpasste Ereignisse nachholen";
    recover_help: "Nothing is sent until you press the button. What succeeded is not sent again.",
        "Gesendet wird erst auf Knopfdruck. Was zugestellt ist, wird nicht noch einmal gesendet.";
    oldest: "The oldest is from {}.", "Das älteste ist vom {}.";
    none_missed: "There is nothing to recover.", "Es gibt nichts nachzuholen.";
    none_in_range: "There is nothing to recover in this time.", "In diesem Zeitraum gibt es nichts nachzuholen.";
    left_filtered: "Left out, since the present filter excludes them: {}", "Nicht dabei, weil der jetzige Filter sie ausschließt: {}";
    left_not_subscribed: "Left out, since the webhook no longer subscribes to their type: {}",
        "Nicht dabei, weil der Webhook ihren Typ nicht mehr abonniert: {}";
    recover_one: "Recover one event", "Ein Ereignis nachholen";
    recover_many: "Recover {} events", "{} Ereignisse nachholen";
    recover_paused: "Resume the webhook first.", "Setzen Sie zuerst den Webhook fort.";
    only_part: "Recover only a part", "Nur einen Teil nachholen";
    without_skipped: "Leave out the events that a pause skipped", "Ohne die Ereignisse, die in einer Pause ausgelassen wurden";
    count: "Count these", "Diese zählen";
    count_all: "Count all", "Alle zählen";

    // Cancelling
    cancel: "Cancel this delivery", "Diese Zustellung abbrechen";
    cancel_help: "Those that wait behind it then go on. Recover and Replay leave it out, but you can still resend it here.",
        "Die dahinter wartenden gehen dann weiter. Sie wird nicht nachgeholt und lässt sich nur noch hier erneut senden.";
    done_cancelled: "The delivery was cancelled.", "Die Zustellung wurde abgebrochen.";
    done_cancelling: "The delivery is being sent right now. It will not be tried again.", "Die Zustellung läuft gerade. Sie wird nicht wiederholt.";
    done_not_cancelled: "Nothing was cancelled: the delivery had already ended.", "Nichts wurde abgebrochen: Die Zustellung war schon beendet.";

    // Replaying
    replay_title: "Replay events", "Ereignisse noch einmal senden";
    replay_offer: "Has your receiver lost events that had arrived, or do you want those from before this webhook?",
        "Hat Ihr Empfänger schon angekommene Ereignisse verloren, oder möchten Sie die aus der Zeit vor diesem Webhook?";
    replay_help: "Sends all stored events of this time that the webhook now subscribes to: also those that have arrived, and those from before it was created. What was cancelled is left out.",
        "Sendet alle gespeicherten Ereignisse dieses Zeitraums, die der Webhook jetzt abonniert: auch schon angekommene und solche von vor seiner Anlage. Abgebrochene bleiben aus.";
    replay_ids: "Each keeps its delivery ID. A receiver that still knows an ID drops that event as a duplicate.",
        "Jedes behält seine Zustellungs-ID. Ein Empfänger, der eine ID noch kennt, verwirft das Ereignis als Duplikat.";
    replay_types: "Only these event types (optional)", "Nur diese Ereignistypen (optional)";
    replay_start: "Replay these events", "Diese Ereignisse senden";
    replay_unfinished: "The replay has got as far as {}.", "Bis {} ist alles eingereiht.";
    replay_go_on: "Go on with the rest", "Mit dem Rest fortfahren";
    done_replayed_none: "Nothing was queued: that time has no stored event for this webhook, or only cancelled ones.",
        "Nichts wurde eingereiht: Aus diesem Zeitraum ist kein Ereignis für diesen Webhook gespeichert, oder nur abgebrochene.";
}
