"""The parent's web app. Views here only read; the scripts in `static/js` make changes through the API.

After a change a script fetches the page again and swaps in the parts marked `data-live`, so each thing is drawn by one
template and escaped by Django. The few forms that the API has no row for, such as closing an account, post here.
"""
