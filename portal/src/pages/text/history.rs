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
    deleted: "Deleted", "Gelöscht";
    became: "changed to", "geändert in";
    changed: "changed", "geändert";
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
    why_failed: "It is not tried again unless you resend or recover it.", "Es wird nur wiederholt, wenn Sie es erneut senden oder nachholen.";
    why_skipped: "The webhook was paused at the time.", "Der Webhook war zu der Zeit pausiert.";
    why_not_subscribed: "The webhook did not subscribe to its type at the time.", "Der Webhook hatte diesen Typ zu der Zeit nicht abonniert.";
    why_filtered: "Its data did not match the webhook’s filter at the time.", "Seine Daten passten nicht zum damaligen Filter des Webhooks.";
    why_created_later: "The webhook did not exist yet.", "Den Webhook gab es noch nicht.";
    why_discarded: "The sender has withdrawn it.", "Der Absender hat es zurückgezogen.";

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
}
