"""The handlers of AccountService, apart from those for signing in and out."""

from dataclasses import dataclass
from importlib.metadata import version

from google.protobuf.empty_pb2 import Empty

from tienlen.v1 import account_service_pb2 as api
from tienlen.v1.admin_pb2 import Complaint
from tienlen.v1.player_pb2 import Player, Preferences
from tienlen_lobby.api import exports
from tienlen_lobby.api.paging import Page
from tienlen_lobby.api.sign_in_handlers import SignInHandlers
from tienlen_lobby.cluster.lease import Lease
from tienlen_lobby.features.accounts import preferences
from tienlen_lobby.features.accounts.profiles import Profiles
from tienlen_lobby.features.blocks.blocking import Blocks
from tienlen_lobby.features.moderation import sanctions
from tienlen_lobby.features.moderation.reports import Reports
from tienlen_lobby.features.personal_data import export
from tienlen_lobby.features.sign_in import devices
from tienlen_lobby.features.status.current import CurrentStatus
from tienlen_lobby.times import duration, milliseconds
from tienlen_lobby.upstream import Ai, Engine
from tienlen_runtime.calls import Call
from tienlen_runtime.formats import FIRST_OPTIONS, FIRST_PRESETS

_VERSION = version("tienlen")


@dataclass
class AccountService(SignInHandlers):
    ai: Ai
    profiles: Profiles
    blocks: Blocks
    reports: Reports
    status: CurrentStatus
    lease: Lease
    engine: Engine

    async def GetServerInfo(
        self, request: api.GetServerInfoRequest, call: Call
    ) -> api.GetServerInfoResponse:
        self.admission.admit_anonymous(request, call)
        settings, providers = self.settings, self.providers.described()
        # A client's next call could reach an older lobby, which would ignore a later option.
        catalog = None if self.lease.has_older_peers else await self.engine.catalog()
        presets = [each.preset for each in catalog.presets] if catalog else FIRST_PRESETS
        options = [each.name for each in catalog.options] if catalog else ()
        return api.GetServerInfoResponse(
            version=_VERSION,
            guests_allowed=settings.guests_allowed,
            oidc_issuer=providers[0].issuer if providers else "",
            oidc_nonce_required=providers[0].nonce_required if providers else False,
            oidc_providers=providers,
            test_mode=settings.test_mode,
            rule_presets=presets,
            rule_options=dict.fromkeys([*FIRST_OPTIONS, *options]),
            rule_catalog=catalog,
            ai_levels=self.ai.levels,
            status=self.status.shown,
            limits=api.Limits(
                max_name_length=settings.max_name_length,
                max_page_size=settings.max_page_size,
                max_request_bytes=settings.max_request_bytes,
                max_open_challenges=settings.max_open_challenges,
                max_computer_tables=settings.max_computer_tables,
                max_streams=settings.max_streams,
                calls_per_second=settings.calls_per_second,
                turn_time=duration(milliseconds(settings.turn_seconds)),
                heartbeat_interval=duration(milliseconds(settings.heartbeat_seconds)),
                reports_per_day=settings.reports_per_day,
                rated_hands_per_pair=settings.rated_hands_per_pair,
                max_private_entrants=settings.max_private_entrants,
                max_friends=settings.max_friends,
                friend_requests_per_day=settings.friend_requests_per_day,
                reviews_per_day=settings.reviews_per_day,
            ),
        )

    async def GetProfile(
        self, request: api.GetProfileRequest, call: Call
    ) -> api.GetProfileResponse:
        me = await self.admission.admit(request, call)
        return api.GetProfileResponse(player=await self.profiles.get(request.player_id or me))

    async def Rename(self, request: api.RenameRequest, call: Call) -> api.RenameResponse:
        me = await self.admission.admit_social(request, call)
        player = await self.idempotency.once(
            me, request, Player, self.profiles.rename, me, request.name
        )
        return api.RenameResponse(player=player)

    async def GetPreferences(
        self, request: api.GetPreferencesRequest, call: Call
    ) -> api.GetPreferencesResponse:
        me = await self.admission.admit(request, call)
        return api.GetPreferencesResponse(preferences=await self.profiles.preferences(me))

    async def UpdatePreferences(
        self, request: api.UpdatePreferencesRequest, call: Call
    ) -> api.UpdatePreferencesResponse:
        me = await self.admission.admit(request, call)
        self.lease.require_no_older_peers("Preferences cannot be changed")
        chosen = await self.idempotency.commit_once(
            me, request, Preferences, preferences.update, me, request
        )
        return api.UpdatePreferencesResponse(preferences=chosen)

    async def BlockPlayer(
        self, request: api.BlockPlayerRequest, call: Call
    ) -> api.BlockPlayerResponse:
        me = await self.admission.admit(request, call)
        await self.idempotency.once(me, request, Empty, self.blocks.block, me, request.player_id)
        return api.BlockPlayerResponse()

    async def UnblockPlayer(
        self, request: api.UnblockPlayerRequest, call: Call
    ) -> api.UnblockPlayerResponse:
        me = await self.admission.admit(request, call)
        await self.idempotency.once(me, request, Empty, self.blocks.unblock, me, request.player_id)
        return api.UnblockPlayerResponse()

    async def ListBlockedPlayers(
        self, request: api.ListBlockedPlayersRequest, call: Call
    ) -> api.ListBlockedPlayersResponse:
        me = await self.admission.admit(request, call)
        page = Page(request, self.settings.max_page_size, str)
        [after] = page.after or [""]
        rows = await self.blocks.made_by(me, after, page.limit)
        blocked, token = page.cut(rows, lambda player: (player.id,))
        return api.ListBlockedPlayersResponse(players=blocked, next_page_token=token)

    async def ReportPlayer(
        self, request: api.ReportPlayerRequest, call: Call
    ) -> api.ReportPlayerResponse:
        me = await self.admission.admit_social(request, call)
        complaint = Complaint(
            reason=request.reason,
            comment=request.comment,
            table_id=request.table_id,
            hand_number=request.hand_number,
        )
        await self.idempotency.once(
            me, request, Empty, self.reports.file, me, request.player_id, complaint
        )
        return api.ReportPlayerResponse()

    async def AcknowledgeSanction(
        self, request: api.AcknowledgeSanctionRequest, call: Call
    ) -> api.AcknowledgeSanctionResponse:
        me = await self.admission.admit(request, call)
        await self.idempotency.commit_once(
            me, request, Empty, sanctions.acknowledge, me, request.sanction_id
        )
        return api.AcknowledgeSanctionResponse()

    async def ExportAccount(
        self, request: api.ExportAccountRequest, call: Call
    ) -> api.ExportAccountResponse:
        me = await self.admission.admit_export(request, call)
        records, later = await export.page(self.database, me, exports.place_in(request.page_token))
        return api.ExportAccountResponse(records=records, next_page_token=exports.token_for(later))

    async def DeleteAccount(
        self, request: api.DeleteAccountRequest, call: Call
    ) -> api.DeleteAccountResponse:
        caller = self.admission.identify(request, call)
        await self.once_and_for_all(
            caller, request, lambda work: devices.delete_account(work, caller)
        )
        return api.DeleteAccountResponse()
